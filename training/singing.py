"""Turns speech into singing, and one singer into many, with the WORLD vocoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice, pairwise
from pathlib import Path

import numpy as np
import pyworld
from numpy.typing import NDArray
from scipy.ndimage import binary_closing, gaussian_filter1d
from scipy.signal import find_peaks, resample_poly

from training.audio import RATE, Array, Random, find_files, read_native
from training.chance import log_uniform, pick, smooth_noise
from training.charts import Chart, chart_for
from training.pools import CLIP, CLIP_SECONDS, cut
from training.recordings import clean_speakers, joined, pjs_songs, pop_phrase_files, solo_files

SYNTH_RATE = 32000
BINS = 513
HERTZ = np.linspace(0, SYNTH_RATE / 2, BINS)
FRAME_MS = 5.0  # of the synthesis; the analysis uses twice that
FRAMES = int(CLIP_SECONDS * 1000 / FRAME_MS) + 2
# A raised voice is brighter than speech and has a weaker fundamental. In natural-log power.
EFFORT = np.interp(HERTZ, [0, 250, 800, 3000, 6000, 16000], [-0.7, -0.5, 0.6, 1, 0.5, 0.3])
COMMON_VOICE_SPEAKERS = 600


@dataclass(frozen=True)
class Delivery:
    vowel_frames: tuple[float, float]  # range of the typical time for which a vowel is held
    unsteadiness: float  # scales the jitter, the drift, and what remains of the spoken intonation


QUICK = Delivery((10, 80), 1)
SUSTAINED = Delivery((50, 170), 0.45)


@dataclass
class Voice:
    pitch: Array  # [frame] MIDI note number, interpolated across unvoiced frames
    voiced: NDArray[np.bool_]  # [frame]
    envelope: Array  # [frame, BINS] log power
    loudness: Array  # [frame] log power of the vowel band


def hertz_of(notes: Array) -> Array:
    return 440 * 2 ** ((notes - 69) / 12)


def analyse(audio: Array, rate: int) -> Voice | None:
    """Gives nothing for a recording with too little voiced sound to sing with."""
    audio = audio.astype(np.float64)
    narrow = resample_poly(audio, 16000, rate)
    f0, times = pyworld.dio(narrow, 16000, f0_ceil=600.0, frame_period=2 * FRAME_MS, speed=4, allowed_range=0.2)
    f0 = pyworld.stonemask(narrow, f0, times, 16000)
    voiced = f0 > 0
    if voiced.mean() < 0.3:
        return None
    if rate > 16000:
        wide = resample_poly(audio, SYNTH_RATE, rate)
        envelope = np.log(pyworld.cheaptrick(wide, f0, times, SYNTH_RATE)[:, ::2] + 1e-14)
    else:  # Mirror the top of the band upwards, so that bandwidth does not betray the voice.
        low = np.log(pyworld.cheaptrick(narrow, f0, times, 16000)[:, :480:2] + 1e-14)
        mirror = np.pad(low[:, 140:], ((0, 0), (0, BINS - 240)), "reflect")[:, 100:]
        envelope = np.hstack([low, mirror - np.linspace(0, 4.5, BINS - 240)])
    pitch = np.interp(np.arange(len(f0)), np.flatnonzero(voiced), 69 + 12 * np.log2(f0[voiced] / 440))
    loudness = gaussian_filter1d(np.log(np.exp(envelope[:, 8:90]).sum(1)), 1.5)
    return Voice(pitch, voiced, envelope, loudness)


def smoothed(voice: Voice) -> Voice:
    """Bridges short breaks in the voicing and evens out the vowels, as singing legato does."""
    voiced = voice.voiced | binary_closing(voice.voiced, np.ones(7))
    envelope = np.where(voiced[:, None], gaussian_filter1d(voice.envelope, 1.5, axis=0), voice.envelope)
    return Voice(voice.pitch, voiced, envelope, voice.loudness)


def stretch(voice: Voice, delivery: Delivery, rng: Random) -> tuple[Array, NDArray[np.intp]]:
    """Holds the vowels. Returns, for each output frame, the source position and the syllable number."""
    frames = len(voice.pitch)
    quiet = np.percentile(voice.loudness, 95) - 5
    nuclei = find_peaks(voice.loudness, height=quiet, distance=9, prominence=0.4)[0]
    dwell = np.full(frames, 2 * rng.uniform(0.95, 1.4))
    dwell[(voice.loudness < quiet - 3) & ~voice.voiced] *= rng.uniform(0.4, 1.2)
    typical, reach = log_uniform(rng, *delivery.vowel_frames), rng.uniform(2.5, 5)
    for nucleus in nuclei:
        bump = np.exp(-0.5 * ((np.arange(frames) - nucleus) / reach) ** 2) * voice.voiced
        dwell += bump / max(bump.sum(), 1) * min(typical * rng.lognormal(0, 0.9), 400)
    clock = np.cumsum(dwell)
    start = rng.uniform(0, max(clock[-1] - FRAMES, 1))
    position = np.interp((start + np.arange(FRAMES)) % clock[-1], clock, np.arange(frames))
    return position, np.searchsorted((nuclei[1:] + nuclei[:-1]) / 2, position)


def melody(syllable: NDArray[np.intp], chart: Chart, centre: float, delivery: Delivery, rng: Random) -> Array:
    """MIDI notes in the chart's key: one or two a syllable, with scoops, falls and vibrato."""
    edges = [0, *(np.flatnonzero(np.diff(syllable)) + 1), FRAMES]
    line, depth = np.zeros(FRAMES), np.zeros(FRAMES)
    middle = round((centre - chart.key) * 7 / 12)
    degree, looseness = middle + int(rng.integers(-2, 3)), log_uniform(rng, 0.4, 1.8)
    for start, end in pairwise(edges):
        age = np.arange(end - start)
        degree = min(max(degree + pick(rng, [-2, -1, -1, 0, 0, 0, 1, 1, 2, 3, -3]), middle - 4), middle + 5)
        note = np.full(len(age), chart.scale_note(degree) + rng.normal(0, 0.15 * looseness))
        if len(age) > 50 and rng.random() < 0.45:
            turn = chart.scale_note(degree + pick(rng, [-2, -1, -1, -1, 1, 1])) - chart.scale_note(degree)
            note[rng.integers(20, len(age) - 15) :] += turn
        note -= rng.exponential(1.1 * looseness) * np.exp(-age / rng.uniform(5, 22))
        note -= rng.exponential(0.8 * looseness) * np.exp(-age[::-1] / rng.uniform(4, 18))
        line[start:end] = note
        depth[start:end] = np.clip((age - rng.uniform(10, 60)) / 40, 0, 1)
    phase = np.cumsum(rng.uniform(4.6, 6.8) + 0.4 * smooth_noise(rng, FRAMES, 50)) * FRAME_MS / 1000
    vibrato = rng.uniform(0, 1) ** 2 * gaussian_filter1d(depth, 4) * np.sin(2 * np.pi * phase)
    drift = rng.uniform(0.05, 0.25) * smooth_noise(rng, FRAMES, 30)
    jitter = rng.uniform(0.02, 0.12) * smooth_noise(rng, FRAMES, 3)
    return gaussian_filter1d(line, rng.uniform(2.5, 8)) + vibrato + delivery.unsteadiness * (drift + jitter)


def rasp(audio: Array, f0: Array, rng: Random) -> Array:
    """Makes the glottal cycles uneven, as a strained voice does: subharmonics, and noise about each harmonic."""
    cycles = np.cumsum(np.interp(np.linspace(0, FRAMES, len(audio)), np.arange(FRAMES), f0)) / SYNTH_RATE
    strain = np.clip(0.5 + 0.6 * smooth_noise(rng, len(audio), SYNTH_RATE / 4), 0, 1)
    shimmer = smooth_noise(rng, len(audio), rng.uniform(50, 160))
    return audio * (1 + strain * (rng.uniform(0, 0.5) * np.sin(np.pi * cycles) + rng.uniform(0, 0.5) * shimmer))


def synthesise(voice: Voice, position: Array, notes: Array, formant_shift: float, rng: Random) -> Array:
    """Sings `notes` with the sounds found at `position` in the voice; both are [FRAMES]."""
    index = np.minimum(position.astype(int), len(voice.pitch) - 2)
    blend = (position - index)[:, None]
    voiced = voice.voiced[np.round(position).astype(int)]
    envelope = voice.envelope[index] * (1 - blend) + voice.envelope[index + 1] * blend
    envelope = envelope[:, np.minimum((np.arange(BINS) / formant_shift).astype(int), BINS - 1)]
    loudness = voice.loudness[index] - np.percentile(voice.loudness, 95)
    level = -np.clip(loudness, -4, 1) * rng.uniform(0, 0.6) + 0.25 * smooth_noise(rng, FRAMES, 8)
    effort = voiced * (rng.uniform(0, 3.2) + 0.3 * smooth_noise(rng, FRAMES, 40))
    envelope += effort[:, None] * EFFORT + gaussian_filter1d(level * voiced, 2)[:, None]
    noisy_above = rng.uniform(2500, 10000) * np.exp(0.25 * smooth_noise(rng, FRAMES, 25))[:, None]
    breath = np.clip(np.exp(rng.uniform(-5, -1.8)) + 0.7 * (HERTZ / noisy_above) ** 2, 0.001, 0.98)
    breath[~voiced] = 0.9999
    f0 = hertz_of(notes)
    audio = pyworld.synthesize(f0 * voiced, np.ascontiguousarray(np.exp(envelope)), breath, SYNTH_RATE, FRAME_MS)
    if rng.random() < 0.3:
        audio = rasp(audio, f0, rng)
    return resample_poly(audio, RATE, SYNTH_RATE)[None, :CLIP]


def song_line(voice: Voice, chart: Chart, delivery: Delivery, lift: float, rng: Random) -> tuple[Array, Array]:
    """For each output frame, the source position and the note, about `lift` semitones above the spoken pitch."""
    position, syllable = stretch(voice, delivery, rng)
    spoken = np.interp(position, np.arange(len(voice.pitch)), voice.pitch)
    centre = float(np.clip(np.median(voice.pitch[voice.voiced]) + lift, 51, 74))
    inflection = np.clip(spoken - gaussian_filter1d(spoken, 12), -2, 2) * rng.uniform(0.1, 0.8)
    return position, melody(syllable, chart, centre, delivery, rng) + inflection * delivery.unsteadiness


def sing(voice: Voice, chart: Chart, delivery: Delivery, rng: Random) -> Array:
    position, notes = song_line(voice, chart, delivery, rng.uniform(3, 18), rng)
    return synthesise(voice, position, notes, rng.uniform(0.95, 1.17), rng)


def utterances(sources: Path) -> Iterator[tuple[Array, int]]:
    yield from islice(clean_speakers(sources), COMMON_VOICE_SPEAKERS)
    for audio, rate in map(read_native, find_files(sources / "librispeech", "**/*.flac")):
        if audio.shape[1] > 4 * rate:
            yield audio[0, : 9 * rate], rate
    for folder in sorted({path.parent for path in find_files(sources / "klettres-data", "**/*.ogg")}):
        yield joined(sorted(folder.glob("*.ogg"))[:16])[0], RATE


def sung_speech(sources: Path) -> Iterator[Array]:
    rng, clip_numbers = np.random.default_rng(2), count()
    for audio, rate in utterances(sources):
        if voice := analyse(audio, rate):
            for number in islice(clip_numbers, 2):
                yield sing(voice, chart_for(number), QUICK, rng)


def sustained_singing(sources: Path) -> Iterator[Array]:
    rng, clip_numbers = np.random.default_rng(15), count()
    for audio, rate in islice(utterances(sources), 0, None, 3):
        if voice := analyse(audio, rate):
            for number in islice(clip_numbers, 3):
                yield sing(smoothed(voice), chart_for(number), SUSTAINED, rng)


def revoice(voice: Voice, shift: float, rng: Random) -> Array:
    """Real phrasing and pitch movement, `shift` semitones away and from a vocal tract to match."""
    frames = len(voice.pitch)
    span = min(FRAMES / 2 * rng.uniform(0.6, 1.2), frames - 1)
    position = np.linspace(0, span, FRAMES) + rng.uniform(0, frames - 1 - span)
    notes = np.interp(position, np.arange(frames), voice.pitch) + shift
    return synthesise(voice, position, notes, 1 + shift / 90 + rng.uniform(-0.06, 0.08), rng)


def revoiced_singing(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(3)
    for audio, rate in map(read_native, pjs_songs(sources)):
        if voice := analyse(audio[0], rate):
            for _ in range(3):
                yield revoice(voice, rng.uniform(0, 16), rng)


def revoiced_phrases(sources: Path) -> Iterator[Array]:
    """Most of these singers are women, so most of the shifts are down."""
    rng = np.random.default_rng(17)
    for phrase in cut(joined(pop_phrase_files(sources) + solo_files(sources)), 4):
        if voice := analyse(phrase[0], RATE):
            yield revoice(voice, rng.uniform(50, 67) - float(np.median(voice.pitch[voice.voiced])), rng)
