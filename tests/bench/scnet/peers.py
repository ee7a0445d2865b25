"""The peers' side of speed.py. For each line that it reads, it runs one chunk and prints the seconds.

Usage: peers.py pytorch|onnxruntime|export CASE_DIR THREADS. The oracle's folder must be on PYTHONPATH.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np


def torch_network(case):
    import scnet_torch
    import torch

    torch.set_grad_enabled(False)
    return scnet_torch.Scnet(torch.load(case / "scnet_small.ckpt")).eval()


def export(case):
    """The FFTs over time become matrix products, as in the published graph: ONNX has no quick DFT of 476 points."""
    from unittest import mock

    import torch

    network, x = torch_network(case), torch.from_numpy(np.load(case / "input.npy"))
    basis = torch.fft.rfft(torch.eye(x.shape[-1]), norm="ortho")
    cosines, sines = basis.real.contiguous(), basis.imag.contiguous()
    unit = torch.eye(basis.shape[1])
    from_real, from_imaginary = (torch.fft.irfft(unit * part, norm="ortho") for part in (1 + 0j, 1j))
    with (
        mock.patch("torch.fft.rfft", lambda x, norm: mock.Mock(real=x @ cosines, imag=x @ sines)),
        mock.patch("torch.complex", lambda real, imaginary: real @ from_real + imaginary @ from_imaginary),
        mock.patch("torch.fft.irfft", lambda x, norm: x),
    ):
        torch.onnx.export(network, (x,), case / "scnet_small.onnx", input_names=["x"], opset_version=20, dynamo=False)


def pytorch(case, threads):
    import torch

    torch.set_num_threads(threads)
    network = torch_network(case)
    return torch.inference_mode()(lambda x: network(torch.from_numpy(x)).numpy())


def onnxruntime(case, threads):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or it would slow whoever runs next
    session = onnxruntime.InferenceSession(case / "scnet_small.onnx", options, ["CPUExecutionProvider"])
    return lambda x: session.run(None, {"x": x})[0]


def serve(run, case):
    x, expected = np.load(case / "input.npy"), np.load(case / "expected.npy")
    for _ in sys.stdin:
        start = time.perf_counter()
        actual = run(x)
        seconds = time.perf_counter() - start
        assert np.square(actual - expected).sum() < 1e-8 * np.square(expected).sum(), "the peer's result is wrong"
        print(json.dumps({"stages": {"network": [seconds, 0]}}), flush=True)


if __name__ == "__main__":
    job, folder = sys.argv[1], Path(sys.argv[2])
    if job == "export":
        export(folder)
    else:
        serve({"pytorch": pytorch, "onnxruntime": onnxruntime}[job](folder, int(sys.argv[3])), folder)
