"""The peers' side of speed.py.

Usage: peers.py save CASE FOLDER THREADS FRAMES writes the makers' files and a mix.
       peers.py export CASE FOLDER THREADS writes the ONNX model, its inputs and PyTorch's result for them.
       peers.py PEER CASE FOLDER THREADS prints a line when it is ready. Then, for each line that it reads, it
       runs one chunk and prints the seconds. It leaves its last result in FOLDER/PEER.f32.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

# OpenVINO would otherwise report its use over the network.
sys.modules["openvino_telemetry"] = None


def torch_case(name, threads):
    import driver
    import torch

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    (case,) = driver.cases_named([name])
    return case, driver.seeded_network(case)


def save(name, folder, threads, frames):
    import driver

    case, network = torch_case(name, threads)
    mix = driver.signal_of(frames)
    mix = (mix - mix.mean()) / mix.mean(0).std()  # so that normalising the track changes nothing
    np.save(folder / "mix.npy", mix.numpy())
    (folder / "files.json").write_text(json.dumps(case.save(network, folder)))


def export(name, folder, threads):
    import exports
    import torch

    torch.backends.mha.set_fastpath_enabled(False)  # its fused operator has no export
    _, network = torch_case(name, threads)
    mix = torch.from_numpy(np.load(folder / "mix.npy"))
    core, inputs, context = exports.BY_CLASS[type(network).__name__](network, mix)
    np.savez(folder / "inputs.npz", *(tensor.numpy() for tensor in inputs))
    # Tracing runs the module, which gives the result that the export is held to.
    core.register_forward_hook(lambda module, inputs, output: output.numpy().tofile(folder / "core.f32"))
    with context:
        torch.onnx.export(core.eval(), inputs, str(folder / "core.onnx"), opset_version=20, dynamo=False)


def pytorch(name, folder, threads):
    import torch

    case, network = torch_case(name, threads)
    mix = torch.from_numpy(np.load(folder / "mix.npy"))
    return torch.inference_mode()(lambda: case.forward(network, mix).numpy())


def onnxruntime(name, folder, threads):
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or it would slow whoever runs next
    session = onnxruntime.InferenceSession(folder / "core.onnx", options, ["CPUExecutionProvider"])
    names = [entry.name for entry in session.get_inputs()]
    inputs = dict(zip(names, np.load(folder / "inputs.npz").values(), strict=True))
    return lambda: session.run(None, inputs)[0]


def openvino(name, folder, threads, arithmetic="f32"):
    import openvino

    core = openvino.Core()
    if arithmetic == "bf16" and "BF16" not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        return None
    settings = {"INFERENCE_PRECISION_HINT": arithmetic, "INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
    request = core.compile_model(folder / "core.onnx", "CPU", settings).create_infer_request()
    inputs = list(np.load(folder / "inputs.npz").values())
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


PEERS = {
    "pytorch": pytorch,
    "onnxruntime": onnxruntime,
    "openvino": openvino,
    "openvino-bf16": lambda *arguments: openvino(*arguments, "bf16"),
}


def serve(run, result):
    print(json.dumps({"absent": run is None}), flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        output = run()
        seconds = time.perf_counter() - start
        output.tofile(result)
        print(json.dumps({"stages": {"network": [seconds, 0]}}), flush=True)


if __name__ == "__main__":
    job, case_name, case_folder, numbers = sys.argv[1], sys.argv[2], Path(sys.argv[3]), [*map(int, sys.argv[4:])]
    if job in PEERS:
        serve(PEERS[job](case_name, case_folder, *numbers), case_folder / f"{job}.f32")
    else:
        {"save": save, "export": export}[job](case_name, case_folder, *numbers)
