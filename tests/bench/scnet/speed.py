"""Times one 11 s chunk of SCNet small in Unbraid, PyTorch and ONNX Runtime, in turn, with the same weights.

Unbraid's time includes the STFT and its inverse; the peers' does not.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PEERS = ("pytorch", "onnxruntime")


class Runner:
    def __init__(self, command, environment=None):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*map(str, command)], stdin=pipe, stdout=pipe, text=True, env=environment)
        self.runs = []

    def run(self):
        print(file=self.process.stdin, flush=True)
        self.runs.append(json.loads(self.process.stdout.readline()))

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


def report(runners, threads):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else 'processor'}, {runners['exact'].runs[0]['target']}, {threads} threads")
    best_peer = min(runners[name].seconds() for name in PEERS)
    print(f"\n{'':20}{'seconds':>9}{'range':>14}{'MB':>7}{'x PyTorch':>11}{'x best peer':>13}{'of peak':>9}")
    for name, runner in runners.items():
        seconds, spread = runner.seconds(), f"{min(runner.totals(0)):.2f}-{max(runner.totals(0)):.2f}"
        line = f"{name:20}{seconds:9.2f}{spread:>14}{runner.megabytes:7.0f}"
        comparable = "scnet-" not in name
        line += f"{runners['pytorch'].seconds() / seconds:11.2f}{best_peer / seconds:13.2f}" if comparable else " " * 24
        print(line + ("" if name in PEERS else f"{runner.share_of_peak():9.0%}"))
    print(
        f"\n{threads} threads are {runners['exact, one thread'].seconds() / runners['exact'].seconds():.2f} times one"
    )
    for name in ("exact", "fast"):
        runner = runners[name]
        print(f"\n{name}: the peak is {runner.peak() / 1e9:.0f} billion operations a second")
        for stage in runner.runs[0]["stages"]:
            share = f"{runner.share_of_peak(stage):6.0%} of peak" if runner.totals(1, stage)[0] else ""
            print(f"  {stage:18}{runner.seconds(stage):7.3f} s{share}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=os.environ.get("UNBRAID_CASES"), help="from make_cases.py")
    parser.add_argument("--oracle", type=Path, default=ROOT.parent / "shared/oracle")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/bench_scnet")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5, help="timed, after one to warm up; the median counts")
    parser.add_argument("--shapes", nargs="*", default=[], help="other catalogue models, given random weights")
    args = parser.parse_args()
    if args.cases is None:
        parser.error("give --cases, or set UNBRAID_CASES")
    case, environment = args.cases / "scnet_small", {**os.environ, "PYTHONPATH": str(args.oracle)}
    peers = [sys.executable, "-W", "ignore", HERE / "peers.py"]
    subprocess.run([*peers, "export", case], check=True, env=environment)

    runners = {name: Runner([*peers, name, case, args.threads], environment) for name in PEERS}
    runners["exact, one thread"] = Runner([args.program, case / "scnet_small.ckpt", "exact", 1])
    for precision in ("exact", "fast"):
        runners[precision] = Runner([args.program, case / "scnet_small.ckpt", precision, args.threads])
        for shape in args.shapes:
            runners[f"{shape} {precision}"] = Runner([args.program, shape, precision, args.threads])
    for _ in range(1 + args.rounds):
        for runner in runners.values():
            runner.run()
    for runner in runners.values():
        runner.finish()
        del runner.runs[0]
    report(runners, args.threads)


if __name__ == "__main__":
    main()
