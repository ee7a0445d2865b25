"""Turns speech into singing by respacing its glottal pulses (PSOLA), which keeps the grain of a real voice.

Its flaws are not the vocoder's, so a network cannot know a voice by the flaws of either.
"""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.signal import resample_poly
from scipy.special import softmax

from training.audio import RATE, Array, Random
from training.chance import pick, smooth_noise
from training.charts import Chart, chart_for
from training.effects import bell, high_pass
from training.pools import CLIP
from training.recordings import clean_speakers
from training.singing import FRAME_MS, FRAMES, QUICK, SUSTAINED, Voice, analyse, hertz_of, song_line

SOURCE_FRAME = RATE * 2 * FRAME_MS / 1000  # samples
UNVOICED_PERIOD = 220  # samples between the grains of a consonant


def pulses(audio: Array, voice: Voice) -> Array:
    """The sample at which each glottal cycle is strongest."""
    samples = np.arange(len(audio))
    turn = np.cumsum(
        2 * np.pi / RATE * hertz_of(np.interp(samples / SOURCE_FRAME, range(len(voice.pitch)), voice.pitch))
    )
    fundamental = audio * np.exp(-1j * turn)
    for _ in range(3):
        fundamental = uniform_filter1d(fundamental, RATE // 70)
    turn = np.maximum.accumulate(turn + np.unwrap(np.angle(fundamental)))
    strongest = np.angle(np.sum(np.square(high_pass(audio, 400)) * np.exp(1j * turn)))
    return np.interp(strongest + 2 * np.pi * np.arange(1, turn[-1] // (2 * np.pi)), turn, samples)


def respaced(audio: Array, marks: Array, voice: Voice, position: Array, notes: Array, rng: Random) -> Array:
    """[CLIP]: sings `notes` with the pulses found at `position` in the voice; both are [FRAMES]."""
    margin = RATE // 20
    source, out = np.pad(audio, margin), np.zeros(CLIP + 2 * margin)
    # Wandering among neighbouring pulses keeps a held vowel from buzzing.
    position = (position + rng.uniform(0.1, 0.5) * smooth_noise(rng, FRAMES, 6)).clip(0, len(voice.pitch) - 1)
    loudness = voice.loudness[position.astype(int)] - np.percentile(voice.loudness, 95)
    gains = np.exp(gaussian_filter1d(-np.clip(loudness, -4, 1) * rng.uniform(0, 0.3), 3))
    blur = rng.uniform(0.5, 1.4)  # each grain is a blend of the pulses within about this many periods
    periods, time = RATE / hertz_of(notes), 0.0
    while time < CLIP:
        frame = int(time * 1000 / (RATE * FRAME_MS))
        at, source_frame = position[frame] * SOURCE_FRAME, round(position[frame])
        if voice.voiced[source_frame]:
            period, source_period = periods[frame], RATE / hertz_of(voice.pitch[source_frame])
            distances = np.abs(marks - at) / source_period
            nearest = distances.argsort()[:5]
            centres, weights = marks[nearest], softmax(-0.5 * np.square(distances[nearest] / blur))
            reach = int(min(source_period, 1.3 * period, margin - 1))
        else:
            centres, weights = np.array([at + rng.uniform(0, UNVOICED_PERIOD)]), np.ones(1)
            period = reach = UNVOICED_PERIOD
        offsets = np.arange(margin - reach, margin + reach)
        grain = weights @ source[np.minimum(centres.astype(int), len(audio))[:, None] + offsets]
        out[round(time) + offsets] += grain * np.hanning(2 * reach) * gains[frame]
        time += period
    return out[margin:-margin]


def sing(audio: Array, marks: Array, voice: Voice, chart: Chart, rng: Random) -> Array:
    position, notes = song_line(voice, chart, pick(rng, [QUICK, QUICK, SUSTAINED]), rng.uniform(2, 13), rng)
    sung = high_pass(respaced(audio, marks, voice, position, notes, rng), 80)
    return bell(bell(sung, 900, rng.uniform(0, 8), 0.6), 3000, rng.uniform(0, 10), 0.6)[None]  # a raised voice


def respaced_speech(sources: Path) -> Iterator[Array]:
    rng, clip_numbers = np.random.default_rng(16), count()
    for sound, rate in islice(clean_speakers(sources), 700):
        if voice := analyse(sound, rate):
            audio = resample_poly(sound, RATE, rate)
            marks = pulses(audio, voice)
            for number in islice(clip_numbers, 2):
                yield sing(audio, marks, voice, chart_for(number), rng)
