"""Clips and duets of voices that the encoder was never trained on."""

from itertools import combinations

import numpy as np
from scipy.signal import resample_poly

from training import recordings, singing
from training.audio import RATE, read_native
from training.charts import chart_for
from training.voices import speakers

CLIP = 3 * RATE
FRAME = RATE // 100


def read(path):
    audio, rate = read_native(path)
    return resample_poly(audio.mean(0), RATE, rate)


def at_level(audio, rms=0.06):
    return audio * (rms / (audio.std() + 1e-9))


def unseen_speakers(sources, calibrating=False):
    """For each corpus, each speaker's recordings. Nothing was tuned on any but those for `calibrating`."""
    prefix = speakers.FOR_CALIBRATION if calibrating else speakers.FOR_TESTING
    everyone = speakers.common_voice(sources)
    corpora = {"Common Voice": [paths for name, paths in everyone.items() if name.startswith(prefix) and paths[1:]]}
    if not calibrating:
        corpora["LibriSpeech"] = list(speakers.librispeech(sources / "librispeech-test").values())
    return corpora


def clips(voices, most=10):
    """(speaker, 3 s from the middle of a recording). No two are from one recording."""
    for speaker, paths in enumerate(voices):
        for audio in map(read, paths[:most]):
            if len(audio) >= CLIP:
                yield speaker, audio[(len(audio) - CLIP) // 2 :][:CLIP]


def accompaniments(songs):
    return [at_level(read(song / "mixture.flac") - read(song / "vocals.flac")) for song in sorted(songs.iterdir())]


def over_music(voice, music, rng):
    """The music is as loud as the voice."""
    backing = music[rng.integers(len(music))]
    return at_level(voice) + np.resize(np.roll(backing, rng.integers(len(backing))), len(voice))


def spoken(paths, _rng):
    return np.concatenate([at_level(recordings.trimmed(read(path))) for path in paths[:10]])


def sung(paths, rng):
    """The same words, set to a melody by the WORLD vocoder."""
    voices = filter(None, (singing.analyse(recordings.trimmed(read(path)), RATE) for path in paths[:4]))
    verses = [at_level(singing.sing(v, chart_for(0), singing.QUICK, rng)[0]) for v in voices for _ in range(2)]
    return np.concatenate([np.zeros(0), *verses])


def duets(voices, count, rng, perform=spoken):
    """(audio, the speaker of each 10 ms, or -1 in a pause): two voices in six turns of 4 to 6 s."""
    takes = [take for take in (perform(paths, rng) for paths in voices if paths[2:]) if len(take) >= 15 * RATE]
    for pair in rng.permutation(list(combinations(range(len(takes)), 2)))[:count]:
        left, turns, owners = [takes[index] for index in pair], [], []
        for turn in range(6):
            who, turns_to_come = turn % 2, 2 - turn // 2
            frames = min(rng.integers(400, 600), len(left[who]) // FRAME - 400 * turns_to_come)
            turns.append(left[who][: frames * FRAME])
            left[who] = left[who][frames * FRAME :]
            owners += [who] * frames
        audio = np.concatenate(turns)
        power = np.square(audio).reshape(-1, FRAME).mean(1)
        yield audio, np.where(power > np.percentile(power, 95) * 1e-3, owners, -1)


def equal_error_rate(vectors, labels):
    """Over every pair of clips, by cosine."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    first, second = np.triu_indices(len(unit), 1)
    same = (labels[first] == labels[second])[np.argsort((unit @ unit.T)[first, second])]
    missed, accepted = np.cumsum(same) / same.sum(), 1 - np.cumsum(~same) / (~same).sum()
    crossing = np.abs(missed - accepted).argmin()
    return (missed[crossing] + accepted[crossing]) / 2


def share_named_rightly(owners, names):
    """`names` numbers each 10 ms as found, with -1 for none. Each voice may be matched to one name."""
    hits = np.array([[np.sum((owners == who) & (names == name)) for name in range(names.max() + 3)] for who in (0, 1)])
    totals = hits[0][:, None] + hits[1]
    np.fill_diagonal(totals, 0)
    return totals.max() / np.sum(owners >= 0)
