"""Endless random mixtures of the pools, reduced to the few sums that the loss needs."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from training.audio import STEMS, Array
from training.chance import pick, pick_weighted
from training.charts import CHARTS
from training.pools import CLIP, Pool, load_pool, pool_path
from training.spectrum import BINS, HOP, WINDOW, features, mid_side, pooled_product, stft
from training.studio import Studio, master_equaliser, panned, stem_equaliser

POOL_WEIGHTS: dict[str, dict[str, float]] = {
    "drums": {"played_drums": 6.5, "midi_drums": 2, "eif_drums": 1.2},
    "bass": {"played_bass": 6.5, "midi_bass": 2, "synth_bass": 1.2, "eif_bass": 0.2},
    "other": {
        "electric_guitar": 4,
        "lead_guitar": 1.5,
        "acoustic_guitar": 1.2,
        "real_guitar": 2.2,
        "midi_other": 2.6,
        "midi_arrangements": 1.4,
        "synth_other": 0.6,
        "eif_other": 0.6,
    },
    "vocals": {
        "sung_speech": 2.6,
        "sustained_singing": 2.8,
        "revoiced_singing": 0.9,
        "pjs": 1.6,
        "eif_lead": 1.4,
        "eif_backing": 0.9,
        "vowels": 0.25,
        "speech": 0.5,
        "growls": 0.08,
    },
    "backing": {"rock_backing": 1, "instrumentals": 1.5},
}
LEVEL_DB = {"drums": (-2.5, 3.8), "bass": (-0.5, 2.8), "other": (1.5, 3), "vocals": (0, 3.2), "backing": (4, 3)}
ABSENCE_CHANCE = {"drums": 0.05, "bass": 0.05, "other": 0.04, "vocals": 0.1, "backing": 0}
BACKING_CHANCE = 0.1
STRANGER_CHANCE = 0.3  # a stem comes from another passage, which multiplies the combinations
MONO_CHANCE = 0.4
LIMITER_CHANCE = 0.3
FRAMES = 112  # 2.6 s
CACHED_FRAMES = 141  # makes SAMPLES a quick FFT size
SAMPLES = (CACHED_FRAMES - 1) * HOP + WINDOW
REFRESH_CHANCE = 0.23  # so each processed passage goes into about four mixtures

Passage = dict[str, Tensor]  # for each kind of stem, a mid and side spectrum [2, CACHED_FRAMES, BINS]


class Batch(NamedTuple):
    inputs: Tensor  # [example, frame, row, feature]
    power: Tensor  # [example, frame, row]: |mixture|^2
    cross: Tensor  # [example, stem, frame, row]: Re(mixture * conj(stem))
    energy: Tensor  # [example, stem]
    whole_backing: Tensor  # [example]: "other" holds a finished instrumental


def summarise(stems: Mapping[int, Tensor], whole_backing: bool = False) -> Batch:
    """One example, without the example axis, from the spectra of the stems that play."""
    first, *rest = stems.values()
    mixture = sum(rest, first)
    inputs, power = features(mixture)
    cross, energy = torch.zeros(len(STEMS), *power.shape), torch.zeros(len(STEMS))
    for stem, spectrum in stems.items():
        flat = torch.view_as_real(spectrum).flatten()
        cross[stem], energy[stem] = pooled_product(mixture, spectrum).sum(0), flat @ flat
    return Batch(inputs, power, cross, energy, torch.tensor(whole_backing))


def stretched(clip: NDArray[np.int16]) -> Array:
    """[channel, any length] to [channel, SAMPLES] at unit level, which changes speed and pitch together."""
    audio = functional.interpolate(torch.from_numpy(clip.astype(np.float32))[None], SAMPLES, mode="linear")[0].numpy()
    return np.asarray(audio / (audio.std() + 100))


def limit(stems: list[Tensor], amount: float) -> None:
    """Ducks every stem, in place, in the frames where the mixture is loud, as a mastering limiter does."""
    level = torch.stack([torch.view_as_real(stem[0, :, : BINS // 4]) for stem in stems]).sum(0).square().sum((1, 2))
    gain = (level / (level.mean() + 1e-9)).clamp(min=0.7) ** (-amount / 2)
    for stem in stems:
        torch.view_as_real(stem).mul_(gain[:, None, None])


class Mixer:
    """Mixes the open pools in `folder`, a user's `own` clips [clip, stem, 2, CLIP], or both."""

    def __init__(self, folder: Path, own: Pool | None, own_share: float, seed: int, cache_size: int = 48) -> None:
        self.rng = np.random.default_rng(seed)
        self.own, self.own_share = own, 0 if own is None else own_share
        names = [name for weights in POOL_WEIGHTS.values() for name in weights] if self.own_share < 1 else []
        self.pools = {name: load_pool(pool_path(folder, name)) for name in names}
        self.studio = Studio(SAMPLES, self.rng)
        self.passages = [self._passage() for _ in range(cache_size)]

    def batch(self, size: int) -> Batch:
        return Batch(*(torch.stack(column) for column in zip(*(self._example() for _ in range(size)), strict=True)))

    def _passage(self) -> Passage:
        """Four stems that play together, at one random speed."""
        rng = self.rng
        span = int(SAMPLES * 2 ** (rng.uniform(-3, 3) / 12))
        start = int(rng.integers(CLIP - span))
        part = slice(start, start + span)
        if self.own is not None and rng.random() < self.own_share:
            clip = self.own[rng.integers(len(self.own))]
            stems = {kind: stretched(stem[:, part]) for kind, stem in zip(STEMS, clip, strict=True)}
        else:
            chart = int(rng.integers(CHARTS))
            kinds = [*STEMS, "backing"] if rng.random() < BACKING_CHANCE else STEMS
            stems = {kind: self.studio.treat(self._arranged(kind, chart, part), kind) for kind in kinds}
        return {kind: stft(mid_side(torch.from_numpy(audio).float())) for kind, audio in stems.items()}

    def _take(self, name: str, chart: int, part: slice) -> Array:
        """A clip that follows the chart, if the pool was made from charts."""
        pool = self.pools[name]
        number = pick(self.rng, range(chart, len(pool), CHARTS) if len(pool) >= CHARTS else range(len(pool)))
        return stretched(pool[number, :, part])[:: pick(self.rng, [-1, 1])]

    def _arranged(self, kind: str, chart: int, part: slice) -> Array:
        """The players of one stem, placed in the stereo field."""
        rng, weights = self.rng, POOL_WEIGHTS[kind]
        name = pick_weighted(rng, weights)
        if kind != "other":
            pan = rng.normal(0, 0.03) if rng.random() < 0.9 else rng.uniform(-0.5, 0.5)
            audio = panned(self._take(name, chart, part), pan)
            if kind == "vocals" and rng.random() < 0.1:  # a harmony
                audio += panned(self._take(name, chart, part), rng.uniform(-0.7, 0.7)) * float(rng.uniform(0.3, 0.8))
            return audio
        pan = rng.uniform(-1, 1) * pick(rng, [0.1, 1, 1, 1.5])
        audio = panned(self._take(name, chart, part), min(max(pan, -1), 1))
        for side in (-1, 0)[: pick(rng, [0, 0, 1, 1, 1, 2])]:
            take = self._take(name if rng.random() < 0.25 else pick_weighted(rng, weights), chart, part)
            audio += panned(take, min(max(side * pan + rng.normal(0, 0.2), -1), 1)) * float(rng.uniform(0.4, 1))
        return audio / (audio.std() + 1e-2)

    def _equalised(self, spectrum: Tensor, kind: str, master_db: Array) -> Tensor:
        rng = self.rng
        gain = np.repeat(10 ** ((stem_equaliser(kind, rng) + master_db + rng.normal(*LEVEL_DB[kind])) / 20), 2)
        gains = torch.from_numpy(gain * np.array([[1], [rng.uniform(0.4, 1.3)]])[: len(spectrum)]).float()
        return torch.view_as_complex(
            (torch.view_as_real(spectrum).flatten(-2) * gains[:, None]).unflatten(-1, (BINS, 2))
        )

    def _example(self) -> Batch:
        rng, slot = self.rng, self.rng.integers(len(self.passages))
        if rng.random() < REFRESH_CHANCE:
            self.passages[slot] = self._passage()
        passage = self.passages[slot]
        whole_backing = "backing" in passage
        kinds = {2: "backing", 3: "vocals"} if whole_backing else dict(enumerate(STEMS))
        kinds = {stem: kind for stem, kind in kinds.items() if rng.random() > ABSENCE_CHANCE[kind]} or kinds
        channels, start = 1 if rng.random() < MONO_CHANCE else 2, rng.integers(CACHED_FRAMES - FRAMES + 1)
        master_db, stems = master_equaliser(rng), {}
        for stem, kind in kinds.items():
            source = pick(rng, self.passages) if kind in STEMS and rng.random() < STRANGER_CHANCE else passage
            stems[stem] = self._equalised(source[kind][:channels, start : start + FRAMES], kind, master_db)
        if rng.random() < LIMITER_CHANCE:
            limit(list(stems.values()), rng.uniform(0.3, 0.9))
        return summarise(stems, whole_backing)
