"""Prints the speed of the Windows program under Wine, from file to files, as a share of the native program's.

Usage: wine_speed.py NATIVE_PROGRAM WINDOWS_PROGRAM ARGUMENT...
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PAIRS = 7


def seconds_for(command):
    with tempfile.TemporaryDirectory(dir=".") as folder:
        output = Path(folder).name
        os.sync()  # so that no run waits for the files of the one before
        start = time.perf_counter()
        subprocess.run([*command, "--quiet", "--out", output], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main(native, windows, *arguments):
    shares = [seconds_for([native, *arguments]) / seconds_for(["wine", windows, *arguments]) for _ in range(PAIRS)]
    print(
        f"{statistics.median(shares):.0%} at the median of {PAIRS} pairs, from {min(shares):.0%} to {max(shares):.0%}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
