"""Measures whole songs, from file to files, on two threads. Needs ../shared, and UNBRAID_CASES for SCNet's weights.

Usage: whole_songs.py [speed] [memory] [scores] [analysis]. With none, it does all four.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SHARED, PROGRAMS = ROOT.parent / "shared", ROOT / "build/bin"
SONG, MULTITRACK = SHARED / "audio/Joshua Morin - On the Run.ogg", SHARED / "audio/multitrack"
UNBRAID = PROGRAMS / "unbraid"


def run(*command):
    """Returns the output, the seconds and the peak memory in MB, from a run in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], cwd=folder, stdout=subprocess.PIPE, text=True)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        return output, time.perf_counter() - start, usage.ru_maxrss / 1024


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def scnet_small():
    return Path(os.environ["UNBRAID_CASES"]) / "scnet_small/scnet_small.ckpt"


def speed(_scratch):
    length = float(run("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", SONG)[0])
    output, seconds, megabytes = run(PROGRAMS / "bench_song", scnet_small(), SONG)
    print(f"SCNet small: {seconds:.1f} s, {seconds / float(output) - 1:.1%} over the network's, {megabytes:.0f} MB")
    print(f"  {length / seconds:.1f} times real time")
    runs = sorted(run(UNBRAID, "-q", "-j", 2, "-n", "builtin", SONG)[1:] for _ in range(3))
    print(f"builtin: {runs[1][0]:.1f} s, {length / runs[1][0]:.1f} times real time, {runs[1][1]:.0f} MB")


def memory(scratch):
    """Most of each file is silence, which is read and written like any audio, but spares the network."""
    ffmpeg(
        "-i", SONG, "-af", "atrim=60:75,adelay=20s:all=1,apad=whole_dur=240", "-sample_fmt", "s16", scratch / "4.flac"
    )
    ffmpeg("-stream_loop", 9, "-i", scratch / "4.flac", scratch / "40.flac")
    for minutes in (4, 40):
        options = ("-q", "-j", 2, "--precision", "exact", "--flac", "-n", scnet_small())
        print(f"SCNet small, exact, {minutes} minutes: {run(UNBRAID, *options, scratch / f'{minutes}.flac')[2]:.0f} MB")


def analysis(scratch):
    """Each run has an empty cache of its own."""

    def timed(*arguments):
        with tempfile.TemporaryDirectory() as cache:
            return run("env", f"XDG_CACHE_HOME={cache}", UNBRAID, *arguments, "-q", "-j", 2)[1:]

    rounds = [(timed("analyse", SONG), timed("-n", "builtin", SONG)) for _ in range(3)]
    (analysing, megabytes), (splitting, _) = (sorted(runs)[1] for runs in zip(*rounds, strict=True))
    print(f"analyse: {analysing:.1f} s, {analysing / splitting:.2f} times a split with builtin, {megabytes:.0f} MB")
    ffmpeg("-stream_loop", 5, "-i", SONG, "-c", "copy", scratch / "six.ogg")
    print(f"  six times as long: {timed('analyse', scratch / 'six.ogg')[1]:.0f} MB")
    assert analysing < 2 * splitting


def score(label, songs, *options):
    """Returns the SDRs by song and stem; the last song is the median."""
    lines = run(UNBRAID, "score", songs, "-n", "builtin", "--json", *options)[0].splitlines()
    table = [[stem["sdr"] if stem else 0 for stem in json.loads(line)["stems"].values()] for line in lines]
    print(f"{label:24}", *(f"{sdr:6.2f}" for sdr in table[-1]), flush=True)
    return table


def scores(scratch):
    recipe = [sys.executable, "-B", "-m", "training.score", MULTITRACK, "resources/models/builtin.safetensors"]
    medians = subprocess.run(recipe, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    expected = [float(word) for word in medians.replace("/", " ").split()[1::2]]
    print(f"{'PyTorch, one pass':24}", *(f"{sdr:6.2f}" for sdr in expected))
    one_pass = score("one pass", MULTITRACK, "--no-split")
    assert all(abs(a - b) <= 0.05 for a, b in zip(expected, one_pass[-1], strict=True))

    chunked = [score("defaults", MULTITRACK)]
    exact = score("exact", MULTITRACK, "--precision", "exact")
    moved = max(abs(a - b) for pair in zip(chunked[0], exact, strict=True) for a, b in zip(*pair, strict=True))
    print(f"fast moves no song's score by more than {moved:.4f} dB")
    assert moved <= 0.02
    for rate in (48000, 96000):
        for file in MULTITRACK.glob("*/*.flac"):
            copy = scratch / str(rate) / file.parent.name / f"{file.stem}.wav"
            copy.parent.mkdir(parents=True, exist_ok=True)
            ffmpeg("-i", file, "-af", f"aformat=flt,aresample={rate}:resampler=soxr", "-c:a", "pcm_f32le", copy)
        chunked.append(score(f"defaults, {rate} Hz", scratch / str(rate)))
    assert all(a - b <= 0.3 for table in chunked for a, b in zip(expected, table[-1], strict=True))


if __name__ == "__main__":
    for name in sys.argv[1:] or ("speed", "memory", "scores", "analysis"):
        with tempfile.TemporaryDirectory() as temporary:
            {"speed": speed, "memory": memory, "scores": scores, "analysis": analysis}[name](Path(temporary))
