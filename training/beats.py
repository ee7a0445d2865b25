"""Drum parts for a chart: human performances fitted to its tempo, and plain rock beats."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.audio import Random, find_files
from training.chance import pick
from training.charts import BAR, Chart
from training.notes import DRUM_PROGRAM, Note, read_midi
from training.pools import CLIP_SECONDS

# General MIDI drum notes.
KICK, STICK, SNARE, CLOSED_HAT, OPEN_HAT, CRASH, RIDE, TAMBOURINE = 36, 37, 38, 42, 46, 49, 51, 54
LOW_TOM, HIGH_TOM = 41, 45
GROOVE_TO_GENERAL_MIDI = {
    **dict.fromkeys((22, 44), CLOSED_HAT),
    **dict.fromkeys((43, 58), LOW_TOM),
    **dict.fromkeys((47, 48, 50), HIGH_TOM),
    **dict.fromkeys((52, 55, 57), CRASH),
    **dict.fromkeys((53, 59), RIDE),
    26: OPEN_HAT,
    40: SNARE,
}


class Groove(NamedTuple):
    step: float  # seconds in an eighth note
    notes: list[Note]


def read_grooves(sources: Path) -> list[Groove]:
    grooves = []
    for path in find_files(sources / "groove", "**/*_beat_4-4.mid"):
        notes = [note._replace(pitch=GROOVE_TO_GENERAL_MIDI.get(note.pitch, note.pitch)) for note in read_midi(path)]
        if len(notes) > 30 and notes[-1].start > 1.5 * CLIP_SECONDS:
            grooves.append(Groove(30 / int(path.stem.split("_")[2]), notes))
    return grooves


def performed_beat(chart: Chart, grooves: list[Groove], rng: Random) -> list[Note]:
    groove = pick(rng, sorted(grooves, key=lambda groove: abs(np.log(groove.step / chart.step)))[:80])
    scale, bar = chart.step / groove.step, BAR * groove.step
    begin = bar * (rng.uniform(0, max(groove.notes[-1].start - CLIP_SECONDS / scale, 0)) // bar)
    moved = (note._replace(start=(note.start - begin) * scale) for note in groove.notes)
    return [note._replace(start=max(note.start, 0)) for note in moved if -0.03 < note.start < CLIP_SECONDS]


def rock_beat(chart: Chart, rng: Random) -> list[Note]:
    cymbal = pick(rng, [CLOSED_HAT] * 5 + [OPEN_HAT] * 2 + [RIDE, RIDE, CRASH, LOW_TOM, TAMBOURINE])
    cymbal_every = 2 if cymbal == CRASH else pick(rng, [1, 1, 1, 2, 0.5 if chart.step > 0.22 else 1])
    backbeat, snare_steps = pick(rng, [SNARE] * 7 + [STICK]), pick(rng, [(2, 6)] * 6 + [(4,), (1, 3, 5, 7)])
    kick_every = pick(rng, [0] * 9 + [2, 2, 1, 0.5])  # 0 follows the chart
    fill_start, ghosts = rng.integers(3 * chart.steps), pick(rng, [0, 0, 0.2])
    hits: list[tuple[float, int, float]] = []
    for step in (half / 2 for half in range(2 * chart.steps)):
        if fill_start <= step < fill_start + 4:
            hits.append((step, pick(rng, [SNARE, SNARE, HIGH_TOM, LOW_TOM]), 100))
            continue
        if step == fill_start + 4 or (step % BAR == 0 and rng.random() < 0.2):
            hits.append((step, CRASH, 105))
        elif step % cymbal_every == 0:
            hits.append((step, cymbal, 75 if step % 2 else 100))
        if step % kick_every == 0 if kick_every else step % 1 == 0 and chart.accents[int(step) % BAR]:
            hits.append((step, KICK, 105))
        if step % BAR in snare_steps:
            hits.append((step, backbeat, 112))
        elif rng.random() < ghosts:
            hits.append((step, SNARE, 40))
    notes = []
    for step, pitch, force in hits:
        start, velocity = max(chart.time(step) + rng.normal(0, 0.006), 0), int(min(rng.normal(force, 7), 127))
        notes.append(Note(start, 0.1, pitch, max(velocity, 1), DRUM_PROGRAM))
    return sorted(note for note in notes if note.start < CLIP_SECONDS)


def drum_part(chart: Chart, grooves: list[Groove], rng: Random) -> list[Note]:
    performed = performed_beat(chart, grooves, rng) if rng.random() < 0.5 and not chart.swing else []
    return performed if len(performed) > 8 else rock_beat(chart, rng)
