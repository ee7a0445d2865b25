"""Checks each published network at full size, with random weights, against its makers' own package.

It counts the parameters, installs the makers' files with `models add`, and compares the config that this gives
with the catalogue's. Then it compares the stems of one chunk in both precisions, and those of several chunks, and
measures the memory. It fails if any of them falls short.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import soundfile
import torch
from driver import RATE, ROOT, agreement_db, cases_named, seeded_network, signal_of
from safetensors import safe_open

CHECKS = ("chunk", "joins", "memory")
FAST_DB = 50
JOINS_DB = 60
NAMES_IN_A_CONFIG = ("stems", "remainder")  # the catalogue may choose its own


class Trial:
    """One case, installed in a folder of its own."""

    def __init__(self, case, folder, program):
        self.case, self.folder, self.program = case, folder, program
        self.failures = 0
        self.network = seeded_network(case)
        weights, *options = case.save(self.network, folder)
        self.unbraid("models", "add", weights, "--name", "trial", *options)
        with safe_open(folder / "models/trial.safetensors", "numpy") as installed:
            self.config = json.loads(installed.metadata()["config"])
        self.model = "trial"
        if len(case.stems) < len(self.config["stems"]):
            self.model = folder / "some.recipe.json"
            stage = {"models": ["trial"], "stems": [{"id": stem} for stem in case.stems], "remainder": "left"}
            self.model.write_text(json.dumps({"unbraid_recipe": 1, "stages": [stage]}))

    def unbraid(self, *arguments):
        """Returns its peak memory in MB, by GNU time: a child of this process would start with ours."""
        homes = {name: str(self.folder / "home") for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME")}
        timed = ["/usr/bin/time", "-f", "%M", "-o", self.folder / "memory", self.program]
        command = [*timed, *arguments, "--repo", self.folder / "models", "--offline", "--quiet"]
        subprocess.run([*map(str, command)], check=True, env=os.environ | homes)
        return int((self.folder / "memory").read_text()) * 1024 / 1e6

    def separate(self, mix, *options):
        soundfile.write(self.folder / "mix.wav", mix.T.numpy(), RATE, "FLOAT")
        output = ["--float32", "--overwrite", "-o", self.folder / "out", "--filename", "{stem}.{ext}"]
        self.megabytes = self.unbraid(self.folder / "mix.wav", "-n", self.model, *output, *options)
        return [soundfile.read(next(self.folder.glob(f"out/**/{stem}.wav")))[0].T for stem in self.case.stems]

    def expect(self, holds, text):
        print(f"{self.case.name}: {text}{'' if holds else '  FAILED'}", flush=True)
        self.failures += not holds

    def expect_close(self, what, expected, actual, bound):
        worst = min(agreement_db(one, other) for one, other in zip(expected, actual, strict=True))
        self.expect(worst >= bound, f"{what}: {worst:.1f} dB, of {bound} needed")

    def check_config(self):
        if self.case.parameters is None:
            return
        count = sum(tensor.numel() for tensor in self.network.parameters())
        self.expect(count == self.case.parameters, f"{count:,} parameters, of {self.case.parameters:,} published")
        catalogue = json.loads((ROOT / "resources/catalogue.json").read_text())
        entry = next((entry for entry in catalogue["models"] if entry["name"] == self.case.name), {})
        listed = {key: value for key, value in entry.get("config", {}).items() if key not in NAMES_IN_A_CONFIG}
        differing = [key for key, value in listed.items() if self.config[key] != value]
        self.expect(
            bool(entry) and not differing, f"the catalogue's config differs in: {', '.join(differing) or 'nothing'}"
        )

    def one_pass(self, mix, precision):
        return self.separate(mix, "--raw", "--no-split", "--precision", precision)

    def check_chunk(self, short):
        mix = signal_of((short and self.case.short_chunk) or self.case.chunk)
        exact = self.one_pass(mix, "exact")
        what = f"one chunk of {mix.shape[1]} frames"
        self.expect_close(what, self.case.forward(self.network, mix), exact, self.case.bound_db)
        if self.case.short_chunk and not short:
            mix = signal_of(self.case.short_chunk)
            exact = self.one_pass(mix, "exact")
        self.expect_close("16 bits against exact", exact, self.one_pass(mix, "int16"), FAST_DB)

    def check_joins(self):
        if self.case.whole is None:
            return
        mix = signal_of(int(2.3 * self.case.chunk))
        actual = self.separate(mix, "--raw", "--precision", "exact")
        self.expect_close("several chunks", self.case.whole(self.network, mix), actual, JOINS_DB)

    def check_memory(self):
        """`exact` has the larger weights. Silent chunks skip the network, which makes a long song affordable."""
        if self.case.memory_mb is None:
            return
        mix = torch.cat([signal_of(RATE), torch.zeros(2, 600 * RATE), signal_of(RATE)], 1)
        self.separate(mix, "--precision", "exact")
        text = f"{self.megabytes:.0f} MB for {mix.shape[1] / RATE:.0f} s, of {self.case.memory_mb} allowed"
        self.expect(self.megabytes < self.case.memory_mb, text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="names in the catalogue; by default, all")
    parser.add_argument("--checks", nargs="*", choices=CHECKS, default=CHECKS)
    parser.add_argument("--short", action="store_true", help="use a short chunk where a network allows one")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/unbraid")
    args = parser.parse_args()
    torch.set_grad_enabled(False)
    failures = 0
    for case in cases_named(args.cases):
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(case, Path(folder), args.program)
            trial.check_config()
            if "chunk" in args.checks:
                trial.check_chunk(args.short)
            if "joins" in args.checks:
                trial.check_joins()
            if "memory" in args.checks:
                trial.check_memory()
            failures += trial.failures
    sys.exit(f"{failures} checks failed" if failures else 0)


if __name__ == "__main__":
    main()
