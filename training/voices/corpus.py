"""Every training voice as mel frames, and music to put behind it, in one file that is made on first use."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation
from scipy.signal import resample_poly

from training.audio import RATE, Array, decode, read_native
from training.pools import load_pool, pool_path
from training.voices import mel
from training.voices.speakers import singers, talkers

MUSIC_POOLS = ("played_drums", "played_bass", "electric_guitar", "lead_guitar", "real_guitar", "midi_arrangements")
CLIPS_OF_EACH = 150
SHORTEST_SECONDS = 2
TYPICAL_POWER = 1500.0  # of a loud frame, summed over the bands: a voice at about -22 dBFS


class Corpus(NamedTuple):
    """Spectra are the natural logs of mel powers, in half precision. The voices lie end to end."""

    spectra: Array  # [frame, band]
    envelopes: Array  # [frame, band]: the same without the harmonics
    voicing: Array  # [frame] from 0 to 1
    sounding: NDArray[np.bool_]  # [frame]: not a pause
    ends: NDArray[np.int64]  # [voice] frame
    notes: Array  # [voice]: its usual pitch as a MIDI note, or NaN if it already sings
    music: Array  # [pool, clip, frame, band]


def compressed(power: Array) -> Array:
    return np.log(power + 1e-9).astype(np.float16)


def read_voice(path: Path) -> Array:
    audio, rate = (decode(path, 1), RATE) if path.suffix == ".m4a" else read_native(path)
    return resample_poly(audio[0], mel.MEL_RATE, rate)


def levelled_power(audio: Array) -> tuple[Array, NDArray[np.bool_]]:
    """[frame, bin] at the typical level and with long pauses shortened, and which frames are not a pause."""
    power = mel.power_spectrum(audio)
    level = power.sum(1)
    loud = np.percentile(level[level >= level.max() * 1e-4], 90) + 1e-12
    sounding = binary_dilation(level > loud * 10**-2.5, iterations=3)
    kept = binary_dilation(sounding, iterations=12)
    return power[kept] * np.float32(TYPICAL_POWER / loud), sounding[kept]


def analyse(paths: Iterable[Path]) -> tuple[list[NDArray[np.generic]], float]:
    """One voice's first four columns of the corpus, and its usual note."""
    power, sounding = map(np.concatenate, zip(*(levelled_power(read_voice(path)) for path in paths), strict=True))
    pitch, voicing = mel.pitch_and_voicing(power)
    clear = (voicing > 0.8) & sounding
    usual = float(np.median(pitch[clear])) if clear.any() else 160
    envelope = power @ mel.envelope_filters(round(1.1 * usual / mel.BIN_HERTZ))
    columns = [compressed(power @ mel.FILTERS), compressed(envelope), voicing.astype(np.float16), sounding]
    return columns, 69 + 12 * np.log2(usual / 440)


def music_spectra(pools: Path, name: str) -> Array:
    pool = load_pool(pool_path(pools, name))
    clips = (resample_poly(pool[i % len(pool), 0].astype("f4"), mel.MEL_RATE, RATE) for i in range(CLIPS_OF_EACH))
    spectra = np.stack([mel.power_spectrum(clip) @ mel.FILTERS for clip in clips])
    return compressed(spectra / (spectra.sum(2).mean(1)[:, None, None] + 1) * TYPICAL_POWER)


def make_corpus(data: Path) -> Corpus:
    voices, notes = [], []
    for sings, group in ((False, talkers(data / "sources")), (True, singers(data / "sources"))):
        for paths in group:
            columns, note = analyse(paths)
            if np.count_nonzero(columns[-1]) >= SHORTEST_SECONDS * mel.FRAME_RATE:
                voices.append(columns)
                notes.append(np.nan if sings else note)
    spectra, envelopes, voicing, sounding = map(np.concatenate, zip(*voices, strict=True))
    ends = np.cumsum([len(columns[0]) for columns in voices])
    music = np.stack([music_spectra(data / "pools", name) for name in MUSIC_POOLS])
    return Corpus(spectra, envelopes, voicing, sounding, ends, np.array(notes), music)


def load_corpus(data: Path) -> Corpus:
    if not (path := data / "voices.npz").exists():
        print(f"making {path}", flush=True)
        with (partial := path.with_suffix(".part")).open("wb") as file:
            np.savez(file, **make_corpus(data)._asdict())
        partial.replace(path)
    with np.load(path) as columns:
        return Corpus(**columns)
