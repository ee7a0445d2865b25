"""Endless random mixtures, made on the device that learns from them."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.audio import RATE, STEMS
from training.band import SAMPLES, Band, Passage, played_at_speed, random_passage
from training.cpu.library import serves
from training.cpu.mix import mixed_sums
from training.dice import Dice
from training.fusing import fused_on_gpu
from training.loss import Batch, batch_of, summarise
from training.pools import Pool
from training.spectrum import BINS, HOP, LINEAR_ROWS, WINDOW, mid_side, stft
from training.studio import levelled

FRAMES = (SAMPLES - WINDOW) // HOP + 1
DRUMS, OTHER, VOCALS = map(STEMS.index, ("drums", "other", "vocals"))
# For each stem, and last for a finished instrumental that stands in for all but the vocals.
LEVEL_DB = np.array([(-3.9, 4.3), (-0.6, 3), (1.6, 3), (-0.3, 3.6), (4, 3)])  # mean and deviation
ABSENCE_CHANCE = np.array([0.05, 0.05, 0.04, 0.15, 0])
LOW_CUT = np.array([(0.2, 30, 90), (0.25, 40, 140), (0.8, 80, 260), (1, 60, 220), (0, 20, 20)])  # chance, and hertz
LOW_SHELF = np.array([(5, 65), (3, 100), (0, 20), (0, 20), (0, 20)])  # the most dB, and hertz
SHELL_HERTZ, SHELL_DB = (300, 900), (-2, 7)  # a kit in a room has more of its shells' ring than samples do

BACKING_SHARE = 5 / 32
STRANGER_CHANCE = 0.3  # a stem comes from another passage, which multiplies the combinations
MONO_CHANCE = 0.35
LIMITER_CHANCE = 0.3
USES = 4  # mixtures made from each passage, on average
RENEWED_BATCHES = 4  # so many batches' worth of passages are made at once
KEPT_RENEWALS = 3


@fused_on_gpu
def mix_down(spectra: Tensor, sources: Tensor, gains: Tensor, limiting: Tensor, whole_backing: Tensor) -> Batch:
    """Takes each stem from its passage in `sources` [example, stem], and ducks the loud frames as a limiter does."""
    each_stem = torch.arange(len(STEMS), device=spectra.device)
    low_mid = spectra[:, :, 0, :, :LINEAR_ROWS][sources, each_stem] * gains[:, :, 0, None, :LINEAR_ROWS, None]
    level = low_mid.sum(1).square().sum((-2, -1))  # [example, frame]
    ducking = (level / (level.mean(1, keepdim=True) + 1e-9)).clamp(min=0.7) ** (-limiting[:, 0] / 2)
    if serves(spectra):
        return batch_of(mixed_sums(spectra, sources, gains, ducking), whole_backing)
    stems = spectra[sources, each_stem] * gains[:, :, :, None, :, None]
    return summarise(stems * ducking[:, None, None, :, None, None], whole_backing)


class Mixer:
    """Makes batches of `size` from the open pools in `folder`, a user's `own` clips [clip, stem, 2, CLIP], or both."""

    def __init__(self, folder: Path, own: Pool | None, own_share: float, size: int, dice: Dice) -> None:
        self.dice, self.size = dice, size
        self.own, self.own_share = own, 0 if own is None else own_share
        self.band = Band(folder, dice) if self.own_share < 1 else None
        self.hertz = (torch.arange(BINS, device=dice.device) + 0.5) * RATE / WINDOW
        octaves = (torch.arange(BINS, device=dice.device) + 2.0).log2() - 1
        self.knots = (1 - (2 * octaves - torch.arange(21, device=dice.device)[:, None]).abs()).clamp(min=0)
        kept = KEPT_RENEWALS * RENEWED_BATCHES * size
        self.spectra = torch.zeros(kept, len(STEMS), 2, FRAMES, BINS, 2, device=dice.device)
        self.whole_backing = np.zeros(len(self.spectra), bool)  # for each kept passage
        self.kept = self.batches = 0

    def batch(self) -> Batch:
        renewals, since = divmod(self.batches, USES * RENEWED_BATCHES)
        if since == 0:
            self._renew(renewals % KEPT_RENEWALS, RENEWED_BATCHES * self.size)
        self.batches += 1
        dice, rng, shape = self.dice, self.dice.rng, (self.size, len(STEMS))
        passages = rng.integers(self.kept, size=self.size)
        whole_backing, strangers = self.whole_backing[passages], rng.integers(self.kept, size=shape)
        free = (np.arange(len(STEMS)) == VOCALS) | ~(whole_backing[:, None] | self.whole_backing[strangers])
        sources = np.where(free & (rng.random(shape) < STRANGER_CHANCE), strangers, passages[:, None])
        kinds = np.where(whole_backing[:, None] & (np.arange(len(STEMS)) == OTHER), len(STEMS), np.arange(len(STEMS)))
        limiting = dice.uniform(self.size, 0.3, 0.9) * dice.flips(self.size, LIMITER_CHANCE)
        taken, backed = dice.send(sources, torch.long), dice.send(whole_backing, torch.bool)
        return mix_down(self.spectra, taken, self._gains(kinds), limiting, backed)

    def _renew(self, place: int, count: int) -> None:
        """Replaces one run of `count` kept passages."""
        dice, renewed = self.dice, slice(place * count, (place + 1) * count)
        own = int(count * self.own_share + dice.rng.random())
        backed = int((count - own) * BACKING_SHARE + dice.rng.random())
        passages = [random_passage(dice.rng) for _ in range(count)]
        audio = torch.zeros(count, len(STEMS), 2, SAMPLES, device=dice.device)
        if own:
            audio[:own] = self._own_stems(passages[:own])
        players = {kind: (stem, slice(own + backed, None)) for stem, kind in enumerate(STEMS)}
        players |= {"backing": (OTHER, slice(own, own + backed)), "vocals": (VOCALS, slice(own, None))}
        for kind, (stem, part) in players.items():
            if self.band and passages[part]:
                audio[part, stem] = self.band.play(kind, passages[part])
        self.spectra[renewed] = stft(mid_side(audio))
        self.whole_backing[renewed] = [own <= number < own + backed for number in range(count)]
        self.kept = max(self.kept, renewed.stop)

    def _own_stems(self, passages: list[Passage]) -> Tensor:
        assert self.own is not None
        clips = torch.from_numpy(self.own[self.dice.rng.integers(len(self.own), size=len(passages))])
        for_each_stem = [passage for passage in passages for _ in STEMS]
        audio = played_at_speed(list(clips.flatten(0, 1).to(self.dice.device)), for_each_stem, self.dice)
        return levelled(audio).unflatten(0, (len(passages), -1))

    def _curves_db(self, count: int, deviation: float) -> Tensor:
        """[count, 1, bin]: broad slopes, and lesser bumps half an octave wide."""
        dice, knots = self.dice, len(self.knots)
        return deviation * (dice.curves(count, 6, knots) + 0.5 * dice.noise(count, 1, knots)) @ self.knots

    def _gains(self, kinds: np.ndarray) -> Tensor:
        """The faders and equalisers for `kinds` [example, stem], as [example, stem, (mid, side), bin]."""
        dice, rng, count = self.dice, self.dice.rng, self.size
        chance, lowest, highest = np.moveaxis(LOW_CUT[kinds], -1, 0)
        corners = lowest * (highest / lowest) ** rng.random(kinds.shape) * (rng.random(kinds.shape) < chance)
        decibels = self._curves_db(kinds.size, 3).view(*kinds.shape, BINS) + self._curves_db(count, 1.5)
        decibels += dice.send(rng.normal(LEVEL_DB[kinds, 0], LEVEL_DB[kinds, 1]))[..., None]
        decibels -= 10 * torch.log10(1 + (dice.send(corners)[..., None] / self.hertz) ** 4)
        lifts, shelves = dice.send(LOW_SHELF[kinds])[..., None].unbind(-2)
        decibels += lifts * dice.send(rng.random(kinds.shape))[..., None] / (1 + (self.hertz / shelves) ** 4)
        octaves_off = (self.hertz / dice.log_uniform(count, *SHELL_HERTZ)).log2()
        decibels[:, DRUMS, None] += dice.uniform(count, *SHELL_DB) / (1 + octaves_off.square())
        decibels[:, VOCALS, None] += dice.uniform(count, -2, 6) * (self.hertz / 1000).log2().clamp(0, 2) / 2  # presence
        decibels -= 60 * (dice.flips(count, 0.4) & (self.hertz > dice.uniform(count, 10000, 19000)))  # a lossy encoder
        playing = rng.random(kinds.shape) > ABSENCE_CHANCE[kinds]
        playing[:, OTHER] |= ~playing.any(1)
        widths = rng.uniform(0.3, 1.3, kinds.shape) * rng.choice([-1, 1], kinds.shape)
        widths *= rng.random((count, 1)) > MONO_CHANCE
        return 10 ** (decibels[:, :, None] / 20) * dice.send(np.stack([playing, playing * widths], -1))[..., None]
