"""A seeded band, whose beats, bars, key and chords are known."""

from dataclasses import dataclass, field

import numpy as np
from scipy.signal import butter, lfilter

RATE = 44100
NOTES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
KINDS = {"": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10), "maj7": (0, 4, 7, 11), "m7": (0, 3, 7, 10)}
# Each chord is its root, in semitones above the tonic, and its kind.
PROGRESSIONS = {
    "major": [
        [(0, ""), (5, ""), (7, ""), (0, "")],
        [(0, ""), (9, "m"), (5, ""), (7, "7")],
        [(0, ""), (0, ""), (5, ""), (5, ""), (0, ""), (7, ""), (0, ""), (0, "")],
        [(0, "maj7"), (2, "m7"), (7, "7"), (0, "maj7")],
    ],
    "minor": [
        [(0, "m"), (5, "m"), (7, ""), (0, "m")],
        [(0, "m"), (8, ""), (10, ""), (0, "m")],
        [(0, "m7"), (0, "m7"), (5, "m7"), (7, "7")],
    ],
}


@dataclass(frozen=True)
class Style:
    """Each part is one bar, with a letter for each step: x is a hit, o a soft one, and 5 the bass's fifth."""

    meter: int
    tempi: tuple[int, int]
    kick: str
    snare: str
    hats: str
    bass: str
    keys: str
    swing: float = 0.5  # where the second half of a beat starts


STYLES = {
    "rock": Style(4, (68, 175), "x...xx..", "..x...x.", "xoxoxoxo", "xoxoxoxo", "x..x..x."),
    "pop": Style(4, (70, 135), "x..x..x.", "..x...x.", "xxxxxxxx", "x..x..x.", "x......."),
    "funk": Style(
        4, (85, 120), "x..x..x...x.....", "....x..o.o..x..o", "xooo" * 4, "x..x..x...x..5..", "..x..x....x..x.."
    ),
    "house": Style(4, (116, 140), "x.x.x.x.", "..x...x.", ".x.x.x.x", ".x.x.x.x", "x..x..x."),
    "hip hop": Style(
        4, (72, 100), "x......x..x.....", "....x.......x...", "x." * 8, "x......x..x.....", "x..............."
    ),
    "shuffle": Style(4, (75, 160), "x...x..o", "..x...x.", "xoxoxoxo", "xoxo5o5o", ".x.x.x.x", swing=2 / 3),
    "jazz": Style(4, (100, 170), "o.......", "...o....", "x.xox.xo", "x.5.x.5.", "x..x....", swing=0.64),
    "ska": Style(4, (80, 150), "x...x...", "..x...x.", "oxoxoxox", "x.x.5.x.", ".x.x.x.x"),
    "country": Style(4, (100, 175), "x...x...", "ooxoooxo", "..o...o.", "x...5...", "..x...x."),
    "latin": Style(
        4, (85, 125), "x...x...x...x...", "...x..x....x..x.", "x." * 8, "x..x..5.x..x..5.", "x.....x.....x..."
    ),
    "ballad": Style(4, (70, 120), "", "", "", "x...5...", "x.o.x.oo"),
    "waltz": Style(3, (85, 170), "x.....", "..o.o.", "x.x.xo", "x.....", "..x.x."),
    "five": Style(5, (100, 160), "x.....x...", "....x...x.", "xoxoxoxoxo", "x.....5...", "x..x..x..."),
}


@dataclass
class Song:
    audio: np.ndarray
    beats: np.ndarray
    downbeats: np.ndarray
    key: tuple[int, str]
    chords: list[tuple[float, float, int, str]] = field(default_factory=list)  # start, end, root and kind


def note_of(name):
    """Takes the note off the front of a key's or a chord's name."""
    shift = {"#": 1, "b": -1}.get(name[1:2], 0)
    return (NOTES[name[0]] + shift) % 12, name[1 + abs(shift) :].strip()


def tone(pitch, seconds, overtones=6, decay=2.0):
    time = np.arange(int(seconds * RATE), dtype=np.float32) / RATE
    phase = np.float32(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12)) * time
    wave = sum(np.sin(number * phase) / number**1.2 for number in range(1, overtones + 1))
    return wave * np.exp(-decay * time) * np.minimum(1, np.minimum(time / 0.004, (seconds - time) / 0.02))


def drum_kit(random):
    time = np.arange(RATE // 4) / RATE

    def noise(band):
        return lfilter(*butter(2, band, "band", fs=RATE), random.normal(size=len(time)))

    sweep = random.uniform(45, 65) * time + 2 * (1 - np.exp(-50 * time))
    body = np.sin(2 * np.pi * random.uniform(170, 230) * time)
    return {
        "kick": 1.6 * np.sin(2 * np.pi * sweep) * np.exp(-22 * time) + 0.4 * noise((800, 5000)) * np.exp(-250 * time),
        "snare": (0.6 * body + 1.1 * noise((400, 7000))) * np.exp(-28 * time),
        "hats": 0.3 * noise((6500, 16000)) * np.exp(-70 * time),
    }


def add(audio, seconds, sound):
    start = max(0, round(seconds * RATE))
    part = audio[start : start + len(sound)]
    part += sound[: len(part)]


def play(style_name, seed, bpm=None, seconds=20.0, drift=0.0, slips=0.005):
    """`drift` is how far the tempo swings to each side, and `slips` is the players' error in seconds."""
    style = STYLES[style_name]
    random = np.random.default_rng(seed)
    bpm = bpm or random.uniform(*style.tempi)
    key = (int(random.integers(12)), ("major", "minor")[random.integers(2)])
    progression = PROGRESSIONS[key[1]][random.integers(len(PROGRESSIONS[key[1]]))]
    count = int(seconds * bpm / 60 * 1.1) + 2 * style.meter
    wobble = np.sin(2 * np.pi * (np.arange(count) * 60 / bpm / random.uniform(25, 50) + random.random()))
    # It is joined part of the way through a bar.
    beats = np.cumsum(60 / bpm / (1 + drift * wobble)) - (1 + random.uniform(0, style.meter)) * 60 / bpm
    kit = drum_kit(random)
    levels = {part: random.uniform(0.6, 1.2) for part in (*kit, "bass", "keys")}
    audio = np.zeros(int(seconds * RATE))
    inside = (beats >= 0) & (beats < seconds - 0.05)
    song = Song(audio, beats[inside], beats[inside & (np.arange(count) % style.meter == 0)], key)

    def time_of(beat):
        swung = int(beat) + np.interp(beat % 1, (0, 0.5, 1), (0, style.swing, 1))
        return np.interp(swung, np.arange(count), beats)

    for bar in range(count // style.meter):
        degree, kind = progression[bar % len(progression)]
        root = (key[0] + degree) % 12
        song.chords.append((time_of(bar * style.meter), time_of((bar + 1) * style.meter), root, kind))
        for part, level in levels.items():
            steps = getattr(style, part)
            hits = [step for step, letter in enumerate(steps) if letter != "."]
            for step, following in zip(hits, [*hits[1:], len(steps)], strict=False):
                start, end = (time_of((bar + place / len(steps)) * style.meter) for place in (step, following))
                if start < 0 or end <= start:
                    continue
                if part == "bass":
                    sound = 0.45 * tone(28 + (root + 7 * (steps[step] == "5") - 4) % 12, end - start)
                elif part == "keys":
                    sound = 0.17 * sum(tone(55 + (root + note - 7) % 12, end - start) for note in KINDS[kind])
                else:
                    sound = kit[part]
                force = level * (0.45 if steps[step] == "o" else 1) * random.uniform(0.8, 1)
                add(audio, start + random.normal() * slips, force * sound)
    audio *= 0.8 / np.abs(audio).max()
    return song


def cadence(key, cents=0.0, overtones=6, chord_seconds=1.0):
    """I, IV, V and I over their roots, with no drums."""
    song = Song(np.zeros(int(4 * chord_seconds * RATE)), np.empty(0), np.empty(0), key)
    for place, (degree, kind) in enumerate(PROGRESSIONS[key[1]][0]):
        root = (key[0] + degree) % 12
        pitches = [36 + root, *(55 + (root + note - 7) % 12 for note in KINDS[kind])]
        sound = sum(tone(pitch + cents / 100, chord_seconds, overtones, decay=1) for pitch in pitches)
        add(song.audio, place * chord_seconds, 0.12 * sound)
        song.chords.append((place * chord_seconds, (place + 1) * chord_seconds, root, kind))
    return song


def f_measure(found, true, tolerance=0.07):
    """Beats lie more than twice the tolerance apart, so none can be matched twice."""
    if len(found) == 0 or len(true) == 0:
        return 0.0
    matched = np.sum(np.abs(np.subtract.outer(true, found)).min(axis=1) <= tolerance)
    return 2 * matched / (len(found) + len(true))
