"""Times StyleTTS 2's encoder at full width in Unbraid and in PyTorch, in turn, with the same weights and threads.

Usage: speed.py, with UNBRAID_CASES set.
"""

import os
import subprocess
import time
from pathlib import Path
from statistics import median

import numpy as np
import torch
from torch.nn import functional

PROGRAM = Path(__file__).resolve().parents[3] / "build/bin/bench_style"
THREADS, ROUNDS = 2, 7
LENGTHS = (231, 800)  # frames: the published export's, and ten seconds


def folded(state):
    """Spectral norms are folded once, as Unbraid does at load, so PyTorch is not timed on them."""
    weights = {name.removeprefix("module."): tensor.float() for name, tensor in state.items()}
    for name in [name.removesuffix("_orig") for name in weights if name.endswith("_orig")]:
        weight = weights[f"{name}_orig"]
        weights[name] = weight / (weights[f"{name}_u"] @ weight.flatten(1) @ weights[f"{name}_v"])
    return weights


def encode_half(weights, x):
    def convolve(name, x, **options):
        return functional.conv2d(x, weights[f"shared.{name}.weight"], weights.get(f"shared.{name}.bias"), **options)

    x = convolve(0, x, padding=1)
    for block in range(1, 5):
        shortcut = convolve(f"{block}.conv1x1", x) if f"shared.{block}.conv1x1.weight" in weights else x
        if shortcut.shape[-1] % 2:
            shortcut = torch.cat([shortcut, shortcut[..., -1:]], -1)
        x = convolve(f"{block}.conv1", functional.leaky_relu(x, 0.2), padding=1)
        x = convolve(f"{block}.downsample_res.conv", x, stride=2, padding=1, groups=x.shape[1])
        x = convolve(f"{block}.conv2", functional.leaky_relu(x, 0.2), padding=1)
        x = (x + functional.avg_pool2d(shortcut, 2)) * 0.5**0.5
    x = functional.leaky_relu(convolve(6, functional.leaky_relu(x, 0.2)).mean((2, 3)), 0.2)
    return functional.linear(x, weights["unshared.weight"], weights["unshared.bias"])


@torch.inference_mode()
def main():
    torch.set_num_threads(THREADS)
    case = Path(os.environ["UNBRAID_CASES"]) / "style_encoder"
    networks = torch.load(case / "style_encoder.pth")["net"]
    halves = [folded(networks[name]) for name in ("style_encoder", "predictor_encoder")]

    def encode(mel):
        return torch.cat([encode_half(half, mel) for half in halves], 1).numpy()

    expected, actual = np.load(case / "expected.npy"), encode(torch.from_numpy(np.load(case / "input.npy")))
    assert np.square(actual - expected).sum() < 1e-6 * np.square(expected).sum(), "the peer's result is wrong"
    command, pipe = [PROGRAM, case / "style_encoder.pth", str(THREADS)], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as unbraid:
        for frames in LENGTHS:
            mel, ours, theirs = torch.randn(1, 1, 80, frames), [], []
            for _ in range(1 + ROUNDS):
                start = time.perf_counter()
                encode(mel)
                theirs.append(time.perf_counter() - start)
                print(frames, file=unbraid.stdin, flush=True)
                ours.append(float(unbraid.stdout.readline()))
            our_time, their_time = median(ours[1:]), median(theirs[1:])
            print(f"{frames} frames: {our_time:.3f} s, PyTorch {their_time:.3f} s, {their_time / our_time:.2f} times")


if __name__ == "__main__":
    main()
