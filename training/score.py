"""Prints the median SDR and SI-SDR of each stem over songs with true stems."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.audio import STEMS, Array
from training.errors import run_command
from training.filters import stem_spectra
from training.model import Separator, load
from training.multitracks import Song, find_songs, read_song
from training.spectrum import HOP, WINDOW, features, istft, mid_side, stft

SILENCE = 1e-6  # a stem with less than this share of the mixture's energy is not scored


class SongScore(NamedTuple):
    decibels: Array  # [stem, (SDR, SI-SDR)], NaN for a silent stem
    vocal_share: float  # of the mixture's energy


@torch.no_grad()
def separate(model: Separator, mixture: Tensor, causal: bool = False) -> Tensor:
    """[2, sample] at 44.1 kHz to [stem, 2, sample], in one pass."""
    spectrum = stft(functional.pad(mid_side(mixture), (WINDOW - HOP, WINDOW)))
    spectra = stem_spectra(model(features(spectrum)[None], causal), spectrum[None])[0]
    return mid_side(istft(spectra))[..., WINDOW - HOP :][..., : mixture.shape[1]]


def sdr(truth: Tensor, estimate: Tensor) -> float:
    return float(10 * torch.log10(truth.square().sum() / (truth - estimate).square().sum()))


def si_sdr(truth: Tensor, estimate: Tensor) -> float:
    return sdr(truth * ((truth * estimate).sum() / truth.square().sum()), estimate)


def score_song(model: Separator, song: Song, causal: bool) -> SongScore:
    mixture, stems = torch.from_numpy(song.mixture), torch.from_numpy(song.stems)
    estimates, energy = separate(model, mixture, causal), mixture.square().sum()
    decibels = np.full((len(STEMS), 2), np.nan)
    for stem, (truth, estimate) in enumerate(zip(stems, estimates, strict=True)):
        if truth.square().sum() > SILENCE * energy:
            decibels[stem] = sdr(truth, estimate), si_sdr(truth, estimate)
    return SongScore(decibels, float(estimates[-1].square().sum() / energy))


def medians(scores: Sequence[SongScore]) -> Array:
    """[stem, (SDR, SI-SDR)] over the songs in which the stem plays."""
    decibels = np.ma.masked_invalid([score.decibels for score in scores])
    return np.asarray(np.ma.median(decibels, 0).filled(np.nan))


def row(name: str, decibels: Array) -> str:
    cells = ("-" if np.isnan(plain) else f"{plain:.2f} / {invariant:5.2f}" for plain, invariant in decibels)
    return f"{name[:28]:28}" + "".join(f"{cell:>16}" for cell in cells)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.score", description=__doc__)
    parser.add_argument("songs", type=Path, help="holds .stem.mp4 files, or a folder of stems for each song")
    parser.add_argument("weights", type=Path)
    parser.add_argument("--causal", action="store_true", help="run the network as the live plugin does")
    options = parser.parse_args(arguments)
    model, paths, scores = load(options.weights), find_songs(options.songs), []
    print(f"{'SDR / SI-SDR in dB':28}" + "".join(f"{stem:>16}" for stem in STEMS))
    for path in paths:
        scores.append(score := score_song(model, read_song(path), options.causal))
        leak = (
            f"  no singer: {score.vocal_share:.1%} of the energy in vocals" if np.isnan(score.decibels[-1, 0]) else ""
        )
        print(row(path.name, score.decibels) + leak, flush=True)
    print(row("median", medians(scores)))


if __name__ == "__main__":
    run_command(main)
