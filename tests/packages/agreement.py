"""Usage: agreement.py EXPECTED ACTUAL. Fails unless two folders have the same stems, to 60 dB."""

import sys
from pathlib import Path

import numpy as np
import soundfile


def stems_under(folder):
    return {path.relative_to(folder): soundfile.read(path)[0] for path in Path(folder).rglob("*.wav")}


expected, actual = map(stems_under, sys.argv[1:])
assert expected, "there are no stems"
assert expected.keys() == actual.keys(), f"{sorted(expected)} and {sorted(actual)}"
errors = [np.sum((actual[name] - stem) ** 2) / np.sum(stem**2) for name, stem in expected.items()]
worst = -10 * np.log10(max(*errors, 1e-30))
print(f"{len(expected)} stems agree to {worst:.0f} dB or better")
assert worst >= 60
