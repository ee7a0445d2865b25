"""Writes bass, chord and lead parts for a chart."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from training.audio import Random
from training.chance import pick, pick_weighted
from training.charts import BAR, Chart
from training.notes import Note
from training.pools import CLIP_SECONDS

BASS_STYLES = {"eighths": 3, "kick": 3, "fifths": 1.5, "walking": 1.5, "held": 1, "melodic": 2.5, "riff": 1}
CHORD_STYLES = {"strum": 4, "power": 3, "arpeggio": 2, "chop": 1, "held": 1.5, "boogie": 0.7, "riff": 0.7}
# Scale degrees above the root, from the lowest string up.
VOICINGS = ((0, 4, 7, 9, 11, 14), (0, 4, 7, 9, 11), (0, 2, 4, 7, 9, 14), (0, 4, 6, 9, 11), (7, 9, 11, 14), (4, 7, 9))
PENTATONIC_DEGREES = (0, 1, 2, 4, 5)


def rhythm(chart: Chart, bar: Sequence[object], rng: Random) -> Iterator[tuple[float, float, float]]:
    """Repeats a bar of 8 or 16 slots, played where true: (step, start, time to the next onset)."""
    slots = len(bar) // BAR
    steps = [slot / slots for slot in range((chart.steps + 2 * BAR) * slots) if bar[slot % len(bar)]]
    lag = rng.normal(0, 0.008)
    times = [max(chart.time(step) + lag + rng.normal(0, 0.008), 0) for step in steps]
    for step, (start, following) in zip(steps, pairwise(times), strict=False):
        if step < chart.steps and start < CLIP_SECONDS:
            yield step, start, max(following - start, 0.03)


def random_bar(chart: Chart, density: float, rng: Random) -> list[bool]:
    slots = 2 * BAR if chart.step > 0.22 and rng.random() < 0.35 else BAR
    return [slot == 0 or rng.random() < density * (0.75 if slot % 2 else 1) for slot in range(slots)]


def riff(chart: Chart, lowest: int, rng: Random) -> list[Note]:
    legato, notes = min(rng.uniform(0.7, 1.5), 1), []
    for step, start, length in rhythm(chart, [True] * BAR, rng):
        place = int(step) % len(chart.riff)
        if (interval := chart.riff[place]) is not None:
            pitch = chart.root(step - place, lowest) + interval
            notes.append(Note(start, length * legato, pitch, int(rng.integers(80, 120))))
        elif notes:
            notes[-1] = notes[-1]._replace(length=notes[-1].length + length * legato)
    return notes


def bass_line(chart: Chart, rng: Random) -> list[Note]:
    style, lowest = pick_weighted(rng, BASS_STYLES), pick(rng, [26, 28, 28, 28, 31, 33, 33, 36, 38])
    if style == "riff" or (chart.unison and rng.random() < 0.8):
        return riff(chart, lowest, rng)
    bars: dict[str, Sequence[object]] = {
        "eighths": [True] * BAR,
        "kick": chart.accents,
        "fifths": [True, False, False, False] * 2,
        "walking": [True, False] * 4,
        "held": random_bar(chart, 0.1, rng),
        "melodic": random_bar(chart, rng.uniform(0.4, 1), rng),
    }
    wander = {"walking": 0.9, "melodic": 0.7}.get(style, pick(rng, [0, 0, 0.2]))
    legato, force, notes = min(rng.uniform(0.55, 1.5), 1), rng.uniform(55, 115), []
    for step, start, length in rhythm(chart, bars[style], rng):
        pitch = chart.root(step, lowest)
        if style == "fifths" and step % BAR:
            pitch += 7 if pitch < lowest + 5 else -5
        elif step % BAR and rng.random() < wander:
            pitch += chart.interval(step, pick(rng, [-1, 1, 2, 2, 3, 4, 4, 5, 7, 7]))
        notes.append(Note(start, length * legato, pitch, int(np.clip(rng.normal(force, 9), 30, 127))))
    return notes


def chord_part(chart: Chart, rng: Random, style: str | None = None) -> list[Note]:
    style, lowest = style or pick_weighted(rng, CHORD_STYLES), pick(rng, [40, 40, 40, 43, 45, 50])
    if style == "riff" or (chart.unison and rng.random() < 0.6):
        line, intervals = riff(chart, lowest, rng), pick(rng, [(0,), (0, 7), (0, 7, 12)])
        return [note._replace(pitch=note.pitch + interval) for note in line for interval in intervals]
    bars: dict[str, Sequence[object]] = {
        "arpeggio": [True] * BAR,
        "boogie": [True] * BAR,
        "chop": pick(rng, [[False, True] * 4, [False, False, True, False] * 2, random_bar(chart, 0.7, rng)]),
        "held": random_bar(chart, 0.1, rng),
    }
    bar = bars.get(style, random_bar(chart, rng.uniform(0.4, 1.4), rng))
    voicing, spread, legato = pick(rng, VOICINGS), rng.uniform(0.002, 0.012), min(rng.uniform(0.65, 2), 1)
    force, notes = rng.uniform(60, 115), []
    for count, (step, start, length) in enumerate(rhythm(chart, bar, rng)):
        chord, held = [chart.interval(step, degree) for degree in voicing], length * legato
        if style == "power":
            chord = [0, 7, 12]
        elif style == "boogie":
            chord = [0, 9 if step % 4 >= 2 else 7]
        elif style == "arpeggio":
            chord, held = [pick(rng, chord) if step % 4 else chord[0]], length * 4
        elif style == "chop":
            chord, held = chord[-4:], min(held, 0.12)
        elif count % 2:  # an upstroke, which misses the low strings
            chord = chord[::-1][:4]
        velocity = int(np.clip(rng.normal(force, 10), 30, 127))
        root = chart.root(step, lowest)
        notes += [Note(start + string * spread, held, root + up, velocity) for string, up in enumerate(chord)]
    return notes


def lead_line(chart: Chart, rng: Random) -> list[Note]:
    position, legato = int(rng.integers(20, 32)), min(rng.uniform(0.8, 2), 1)  # five positions to the octave
    double_stops, notes = rng.random() < 0.15, []
    for _, start, length in rhythm(chart, random_bar(chart, rng.uniform(0.2, 1.1), rng), rng):
        position = min(max(position + pick(rng, [-2, -1, -1, 0, 1, 1, 2]), 17), 34)
        for place in (position, position + 2)[: 1 + double_stops]:
            pitch = chart.scale_note(PENTATONIC_DEGREES[place % 5] + 7 * (place // 5))
            notes.append(Note(start, length * legato, pitch, int(rng.integers(80, 120))))
    return notes
