"""Baritones and low tenors, whose fundamentals lie among the guitars' and the bass's. The other pools have few."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from training import grains, singing
from training.audio import RATE, Array
from training.chance import pick
from training.charts import chart_for
from training.recordings import clean_speakers

HIGHEST_SPOKEN_NOTE = 50  # 147 Hz
LIFT = (3, 11)  # semitones from speech to song


def low_singing(sources: Path) -> Iterator[Array]:
    """Each low speaker sings once by the vocoder and once by respaced pulses."""
    rng, charts = np.random.default_rng(18), map(chart_for, count())
    for sound, rate in clean_speakers(sources):
        voice = singing.analyse(sound, rate)
        if voice and np.median(voice.pitch[voice.voiced]) < HIGHEST_SPOKEN_NOTE:
            delivery = pick(rng, [singing.QUICK, singing.SUSTAINED])
            position, notes = singing.song_line(voice, next(charts), delivery, rng.uniform(*LIFT), rng)
            yield singing.synthesise(singing.smoothed(voice), position, notes, rng.uniform(0.92, 1.08), rng)
            audio = resample_poly(sound, RATE, rate)
            yield grains.sing(audio, grains.pulses(audio, voice), voice, next(charts), rng)
