"""Keyboards, horns and fiddles from recorded notes. A held note with vibrato is the likeliest false voice."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from training.audio import RATE, Array
from training.chance import pick, pick_weighted, smooth_noise
from training.charts import CHARTS, chart_for
from training.parts import chord_part, lead_line
from training.pools import CLIP
from training.sampler import hear_samples, play

KEYBOARDS = {
    "tonejs-vsco/**/piano/*.wav": 3.0,
    "discord-gm/*/Melodic/001-*/*.wav": 2.0,
    "discord-gm/*/Melodic/002-*/*.wav": 2.0,
    "epianos/CP80/**/*.flac": 1.0,
    "epianos/Pianet T/**/*.flac": 1.0,
    "epianos/Wurlitzer*/**/*.flac": 1.5,
    "tonejs-vsco/**/organ/*.wav": 1.0,
}
SOLOISTS = {
    "mtg-sax/**/sop_?_*.flac": 1.0,
    "mtg-sax/**/alt_?_*.flac": 2.0,
    "mtg-sax/**/ten_?_*.flac": 2.0,
    "tonejs-vsco/**/violin/*.wav": 2.5,
    "tonejs-vsco/**/trumpet/*.wav": 1.5,
    "tonejs-vsco/**/trombone/*.wav": 1.0,
    "tonejs-vsco/**/french-horn/*.wav": 0.5,
    "tonejs-vsco/**/flute/*.wav": 1.0,
}


def keyboards(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(20)
    instruments = {pattern: hear_samples(sources, pattern) for pattern in KEYBOARDS}
    for number in range(CHARTS):
        chart, octave = chart_for(number), pick(rng, [0, 0, 12])
        chords = chord_part(chart, rng, pick(rng, ["held", "held", "arpeggio", "chop", "strum"]))
        notes = [note._replace(pitch=note.pitch + octave) for note in chords]
        notes += lead_line(chart, rng) if rng.random() < 0.3 else []
        yield play(notes, instruments[pick_weighted(rng, KEYBOARDS)], rng)


def soloists(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(21)
    instruments = {pattern: hear_samples(sources, pattern) for pattern in SOLOISTS}
    for number in range(CHARTS):
        samples = instruments[pick_weighted(rng, SOLOISTS)]
        line = play(lead_line(chart_for(number), rng), samples, rng, pick(rng, [0, 0.2, 0.6]))
        yield line * (1 + 0.2 * smooth_noise(rng, CLIP, RATE / 4))
