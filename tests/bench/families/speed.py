"""Times one chunk of each family in Unbraid, PyTorch, ONNX Runtime and OpenVINO, in turn, with the same random weights.

The times of Unbraid and PyTorch include the STFT and its inverse; those of the other two do not. Each result is
compared with PyTorch's. All is float32, but for `fast`, whose arithmetic is chosen by the usual trial, the pinned
`int16` and `int8`, and `openvino-bf16` (bfloat16), which runs only on a processor that has it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import numpy as np
from driver import HERE, RATE, ROOT, agreement_db, cases_named, processor_name
from peers import PEERS

OURS = ("exact", "fast", "int16", "int8")
USUAL_CASES = ("scnet-small", "htdemucs", "drumsep", "kim", "anvuew-dereverb")
PEER_COMMAND = (sys.executable, "-W", "ignore", HERE / "peers.py")


class Runner:
    def __init__(self, command):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*map(str, command)], stdin=pipe, stdout=pipe, text=True)
        self.absent = self.reply().get("absent", False)
        self.runs = []

    def reply(self):
        while not (line := self.process.stdout.readline()).startswith("{"):
            if not line:
                raise SystemExit(f"{' '.join(self.process.args)} failed")
        return json.loads(line)

    def run(self):
        print(file=self.process.stdin, flush=True)
        self.runs.append(self.reply())

    def schedule(self, cores):
        """For each stage: its work, the serial part of that and its time on all cores, in seconds, and its barriers."""
        print(cores, file=self.process.stdin, flush=True)
        stages = defaultdict(lambda: np.zeros(4))
        for name, *figures in self.reply()["schedule"]:
            stages[name] += figures
        return stages

    def finish(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.megabytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
        self.process.communicate()

    def totals(self, part, stage=None):
        """For each run, the seconds (part 0) or the operations (part 1) of one stage or of all."""
        return [sum(v[part] for name, v in run["stages"].items() if stage in (None, name)) for run in self.runs]

    def seconds(self, stage=None):
        return median(self.totals(0, stage))

    def peak(self):
        return median(run["peak"] for run in self.runs)

    def share_of_peak(self, stage=None):
        return self.totals(1, stage)[0] / self.seconds(stage) / self.peak()


def agreement_of(name, folder):
    reference = "pytorch" if name in OURS else "core"
    if name == "pytorch" or not (folder / f"{reference}.f32").exists():
        return ""
    expected, actual = (np.fromfile(folder / f"{source}.f32", np.float32) for source in (reference, name))
    return f"{agreement_db(expected, actual):.0f}"


def report(runners, folder):
    peers = {name: runner.seconds() for name, runner in runners.items() if name in PEERS}
    print(f"{'':15}{'seconds':>9}{'range':>14}{'MB':>7}{'dB':>5}{'x PyTorch':>11}{'x best peer':>13}{'of peak':>9}")
    for name, runner in runners.items():
        seconds, spread = runner.seconds(), f"{min(runner.totals(0)):.2f}-{max(runner.totals(0)):.2f}"
        line = f"{name:15}{seconds:9.2f}{spread:>14}{runner.megabytes:7.0f}{agreement_of(name, folder):>5}"
        for rival in (peers.get("pytorch"), min(peers.values(), default=None)):
            line += f"{rival / seconds:12.2f}" if rival else " " * 12
        print(line + (f"{runner.share_of_peak():9.0%}" if name in OURS else ""))
    for name, runner in runners.items():
        if name not in OURS:
            continue
        idle = median(1 - run["busy"] / seconds for run, seconds in zip(runner.runs, runner.totals(0), strict=True))
        peak = f"whose peak is {runner.peak() / 1e9:.0f} billion a second"
        print(f"{name} as {runner.runs[0]['target']}, {peak}; its threads wait for {idle:.1%} of the time")
        for stage in runner.runs[0]["stages"]:
            share = f"{runner.share_of_peak(stage):6.0%} of peak" if runner.totals(1, stage)[0] else ""
            print(f"  {stage:18}{runner.seconds(stage):7.3f} s{share}")


def report_schedule(title, cores, stages):
    work, serial, elapsed, barriers = sum(stages.values())
    idle = 1 - work / elapsed / cores
    print(f"{title} on {cores} cores would be {work / elapsed:.1f} times as fast as on one, idle for {idle:.0%}")
    print(f"  {serial / work:.2%} of its work is serial, and it has {barriers:.0f} barriers")
    for name, (work, serial, elapsed, barriers) in stages.items():
        print(f"  {name:24}{work:7.3f} s{serial:7.3f} s serial{work / elapsed:6.1f} times{barriers:6.0f} barriers")


def measure(case, folder, args):
    frames = case.chunk
    if args.seconds and case.short_chunk:
        frames = min(frames, max(round(args.seconds * RATE / case.short_chunk), 1) * case.short_chunk)
    folder = folder / f"{case.name}-{frames}"
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "files.json").exists():
        subprocess.run([*PEER_COMMAND, "save", case.name, folder, str(args.threads), str(frames)], check=True)
    if set(args.engines) - {"pytorch", *OURS} and not (folder / "core.onnx").exists():
        subprocess.run([*PEER_COMMAND, "export", case.name, folder, str(args.threads)], check=True)
    files = [word for word in json.loads((folder / "files.json").read_text()) if word != "--config"]

    def command(name):
        if name in PEERS:
            return [*PEER_COMMAND, name, case.name, folder, args.threads]
        return [args.program, name, args.threads, folder / "mix.npy", folder / f"{name}.f32", *files]

    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    if "fast" in args.engines:
        Runner(command("fast")).finish()  # so that its trial does not count in its memory
    started = {name: Runner(command(name)) for name in args.engines}
    runners = {name: runner for name, runner in started.items() if not runner.absent}
    for _ in range(args.warm_ups + args.rounds):
        for runner in runners.values():
            runner.run()
    for name in runners.keys() & OURS:
        for cores in args.cores:
            report_schedule(f"{case.name} in {name}", cores, runners[name].schedule(cores))
    for runner in started.values():
        runner.finish()
        del runner.runs[: args.warm_ups]
    if args.rounds > 0:
        print(f"\n{case.name}, {frames / RATE:.1f} s of audio, {args.threads} threads of {processor_name()}")
        report(runners, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=USUAL_CASES, help="names in the catalogue")
    parser.add_argument("--engines", nargs="*", choices=[*PEERS, *OURS], default=[*PEERS, "exact", "fast"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/bench_chunk")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--cores", type=int, nargs="*", default=[], help="also work out a schedule for so many")
    parser.add_argument("--warm-ups", type=int, default=1, help="rounds that are not counted")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts")
    parser.add_argument("--seconds", type=float, help="shortens the chunk of a network that allows it")
    parser.add_argument("--keep", type=Path, help="a folder in which weights and exports are kept for another run")
    args = parser.parse_args()
    for case in cases_named(args.cases):
        with tempfile.TemporaryDirectory() as scratch:
            measure(case, args.keep or Path(scratch), args)


if __name__ == "__main__":
    main()
