"""Measures the built-in voice encoder through the command line.

Usage: python -m tests.bench.voices.quality [--calibrate] [errors] [duets] [songs]. With none, it does all three.
It needs the sources that training.prepare gathers, and ../shared. --calibrate takes the voices set aside for tuning.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from tests.bench.voices import trials
from training.audio import RATE
from training.pools import DEFAULT_DATA
from training.voices import mel

ROOT = Path(__file__).resolve().parents[3]
MULTITRACK = ROOT.parent / "shared/audio/multitrack"
DUETS = 20


def unbraid(*arguments):
    """Its JSON events. A refusal is one of them."""
    command = [ROOT / "build/bin/unbraid", *arguments, "--json", "--offline", "--model", "builtin"]
    return [json.loads(line) for line in subprocess.run(command, capture_output=True, check=False).stdout.splitlines()]


def written(path, audio):
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, audio, RATE, "FLOAT")
    return path


def our_vector(file):
    """A clip that is refused is like no other."""
    return unbraid("style", file, "--no-separate")[-1].get("vector") or np.random.default_rng().normal(size=256)


def mel_statistics(file):
    logs = mel.network_input(mel.power_spectrum(resample_poly(trials.read(file), mel.MEL_RATE, RATE)) @ mel.FILTERS)
    return np.concatenate([logs.mean(0), logs.std(0)])


def yardsticks():
    from resemblyzer import VoiceEncoder, preprocess_wav

    encoder = VoiceEncoder("cpu", verbose=False)

    def resemblyzer(file):
        return encoder.embed_utterance(preprocess_wav(resample_poly(trials.read(file), 16000, RATE).astype("f4")))

    return {"builtin": our_vector, "log-mel": mel_statistics, "Resemblyzer": resemblyzer}


def errors(scratch, corpora):
    encoders, music, rng = yardsticks(), trials.accompaniments(MULTITRACK), np.random.default_rng(0)
    for number, (corpus, voices) in enumerate(corpora.items()):
        labels, clips = zip(*trials.clips(voices), strict=True)
        folder = scratch / str(number)
        clean = [written(folder / f"{index}.wav", clip) for index, clip in enumerate(clips)]
        mixes = [written(folder / "mixed" / f.name, trials.over_music(trials.read(f), music, rng)) for f in clean]
        unbraid(*mixes, "--stems", "vocals", "--float32", "-o", folder, "--filename", "{track}.wav")
        print(f"{corpus}: equal error rates over {len(clips)} clips of {len(set(labels))} speakers")
        for condition, files in (("clean", clean), ("separated", [folder / "builtin" / f.name for f in clean])):
            for name, encode in encoders.items():
                vectors = np.array([encode(file) for file in files])
                if name == "log-mel":  # standardised, which suits it best
                    vectors = (vectors - vectors.mean(0)) / vectors.std(0)
                print(f"  {condition:10}{name:12}{trials.equal_error_rate(vectors, np.array(labels)):6.1%}", flush=True)


def names_by_frame(events, frames):
    names = np.full(frames, -1)
    for turn in (event for event in events if event["event"] == "turn"):
        names[round(turn["start"] * 100) : round(turn["end"] * 100)] = int(turn["singer"].split()[1]) - 1
    return names


def duets(scratch, corpora):
    music, rng = trials.accompaniments(MULTITRACK), np.random.default_rng(0)
    for corpus, voices in corpora.items():
        for perform in (trials.spoken, trials.sung):
            alone, mixed = [], []
            for audio, owners in trials.duets(voices, DUETS, rng, perform):
                events = unbraid("voices", written(scratch / "duet.wav", audio), "--no-separate")
                alone.append(trials.share_named_rightly(owners, names_by_frame(events, len(owners))))
                events = unbraid("voices", written(scratch / "duet.wav", trials.over_music(audio, music, rng)))
                mixed.append(trials.share_named_rightly(owners, names_by_frame(events, len(owners))))
            shares = f"{np.mean(alone):.1%} named rightly, {np.mean(mixed):.1%} over music"
            print(f"{corpus}, {len(alone)} duets, {perform.__name__}: {shares}", flush=True)


def halves(song, part):
    """`part` of the song, cut where half of its singing has gone by."""
    power = np.convolve(trials.read(song / "vocals.flac") ** 2, np.ones(trials.FRAME), "same")
    sung = np.flatnonzero(power > power.max() * 1e-3)
    return np.split(trials.read(song / f"{part}.flac"), [sung[len(sung) // 2]])


def songs(scratch, _corpora):
    every = sorted(MULTITRACK.iterdir())
    sung = [song for song in every if trials.read(song / "vocals.flac").std() > 1e-3]
    for part, options in (("vocals", ["--no-separate"]), ("mixture", [])):
        singers = {
            song.name: len({event["singer"] for event in events if event["event"] == "turn"})
            for song in every
            for events in [unbraid("voices", song / f"{part}.flac", *options)]
        }
        print(f"{part}: one singer in {sum(singers[song.name] == 1 for song in sung)} of {len(sung)}: {singers}")
        for song in sung:
            for name, audio in zip(("first", "second"), halves(song, part), strict=True):
                written(scratch / f"{part}-{name}" / f"{song.name}.wav", audio)
        for query, library in (("first", "second"), ("second", "first")):
            missed = []
            for file in sorted((scratch / f"{part}-{query}").iterdir()):
                events = unbraid("similar", file, scratch / f"{part}-{library}", *options)
                if [Path(event["input"]).name for event in events if event["event"] == "match"][:1] != [file.name]:
                    missed.append(file.stem)
            print(f"  the {query} half finds the other in {len(sung) - len(missed)}; not {missed}", flush=True)


if __name__ == "__main__":
    unseen = trials.unseen_speakers(DEFAULT_DATA / "sources", "--calibrate" in sys.argv)
    jobs = {job.__name__: job for job in (errors, duets, songs)}
    for name in [word for word in sys.argv[1:] if word != "--calibrate"] or jobs:
        with tempfile.TemporaryDirectory() as temporary:
            jobs[name](Path(temporary), unseen)
