"""Times one chunk of a RoFormer on a Vulkan device, on the processor and in PyTorch, with the same random weights.

Every time includes the STFT, its inverse, and the copies to and from a device. Each result is compared with that of
PyTorch in float32 on the processor.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import roformer
import torch
from driver import RATE, ROOT, Case, agreement_db, cases_named, seeded_network, signal_of

# That one has more stems than a comparison needs.
NAMES = [case.name for case in roformer.CASES if case.name != "mega-53"]


@dataclass
class Result:
    label: str
    seconds: list[float]
    stems: np.ndarray


def time_pytorch(case: Case, mix: torch.Tensor, device: str, half: bool, runs: int) -> Result:
    place = torch.device(device)
    network = seeded_network(case).to(place)
    seconds = []
    with torch.inference_mode(), torch.autocast(place.type, torch.float16, enabled=half):
        for _ in range(runs):
            start = time.perf_counter()
            stems = case.forward(network, mix.to(place)).float().cpu()  # the copy waits for the device
            seconds.append(time.perf_counter() - start)
    return Result(f"PyTorch {'float16' if half else 'float32'} on {device}", seconds, stems.numpy().ravel())


def time_unbraid(case: Case, mix: torch.Tensor, runs: int, args: argparse.Namespace) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        weights, _, config = case.save(seeded_network(case), folder)
        np.save(folder / "mix.npy", mix.numpy())
        files = [folder / "mix.npy", folder / "stems.f32", weights, config]
        for device in ("cpu", args.device):
            for precision in ("exact", "fast"):
                command = [args.program, device, precision, str(args.threads), str(runs), *files]
                name, *seconds = subprocess.check_output(command, text=True).splitlines()
                stems = np.fromfile(folder / "stems.f32", np.float32)
                yield Result(f"Unbraid {precision} on {name}", [*map(float, seconds)], stems)


def measure(case: Case, args: argparse.Namespace) -> None:
    frames = min(case.chunk, round(args.seconds * RATE)) if args.seconds else case.chunk
    mix = signal_of(frames)
    runs = args.warm_ups + args.rounds
    results = [time_pytorch(case, mix, "cpu", False, runs)]
    if args.torch_device:
        results += [time_pytorch(case, mix, args.torch_device, half, runs) for half in (False, True)]
    results += time_unbraid(case, mix, runs, args)

    times = [median(result.seconds[args.warm_ups :]) for result in results]
    best_peer = min(times[: 3 if args.torch_device else 1])
    width = max(len(result.label) for result in results)
    print(f"\n{case.name}, {frames / RATE:.2f} s of audio, {args.threads} threads")
    print(f"{'':{width}}{'seconds':>10}{'dB':>6}{'x best PyTorch':>16}")
    for result, seconds in zip(results, times, strict=True):
        agreement = "" if result is results[0] else f"{agreement_db(results[0].stems, result.stems):.0f}"
        print(f"{result.label:{width}}{seconds:10.3f}{agreement:>6}{best_peer / seconds:16.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["kim"], help=f"of {', '.join(NAMES)}")
    parser.add_argument("--device", default="best", help="the N of vulkan:N in `unbraid devices`")
    card = "cuda" if torch.cuda.is_available() else None
    parser.add_argument("--torch-device", default=card, help="PyTorch's name for the same card, such as cuda or xpu")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/bench_device")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--warm-ups", type=int, default=1, help="runs that are not counted")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts")
    parser.add_argument("--seconds", type=float, help="shortens the chunk")
    args = parser.parse_args()
    if set(args.cases) - set(NAMES):
        parser.error(f"the cases are {', '.join(NAMES)}")
    torch.set_num_threads(args.threads)
    for case in cases_named(args.cases):
        measure(case, args)


if __name__ == "__main__":
    main()
