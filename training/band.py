"""Picks players from the pools and has them play passages together."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from training.chance import pick, pick_weighted
from training.charts import CHARTS
from training.dice import Dice
from training.pools import CLIP, load_pool, pool_path
from training.studio import PLAYER_EFFECTS, STEM_EFFECTS, read_between, treated

POOL_WEIGHTS: dict[str, dict[str, float]] = {
    "drums": {"played_drums": 6.5, "midi_drums": 1.6, "eif_drums": 0.6, "drum_loops": 1.3},
    "bass": {"played_bass": 4.5, "ringing_bass": 2.8, "midi_bass": 1.5, "synth_bass": 1.9, "eif_bass": 0.1},
    "other": {
        "electric_guitar": 3.6,
        "lead_guitar": 1.7,
        "acoustic_guitar": 1.4,
        "real_guitar": 2,
        "guitar_takes": 1.1,
        "keyboards": 0.9,
        "soloists": 0.6,
        "midi_other": 2,
        "midi_arrangements": 1.2,
        "synth_other": 0.7,
        "eif_other": 0.5,
    },
    "vocals": {
        "sung_speech": 2.2,
        "sustained_singing": 1.9,
        "respaced_speech": 1.2,
        "low_singing": 2,
        "revoiced_singing": 0.6,
        "revoiced_phrases": 0.8,
        "pjs": 1.1,
        "pop_phrases": 1.5,
        "solo_singing": 0.5,
        "eif_lead": 0.25,
        "vowels": 0.12,
        "speech": 0.5,
        "shouts": 0.12,
        "growls": 0.05,
    },
    "backing": {"rock_backing": 1, "instrumentals": 1, "game_music": 1.5},
}
PLAYERS = {  # how many play one stem: the chance of one, of two, and so on
    "drums": (0.93, 0.07),
    "bass": (1.0,),
    "other": (0.35, 0.4, 0.2, 0.05),
    "vocals": (0.78, 0.12, 0.1),
    "backing": (1.0,),
}
SAMPLES = 5 * 2**15  # 3.7 s, and a quick size for an FFT
HIGHEST_SHIFT = 5  # semitones, at which SAMPLES use up a clip


class Passage(NamedTuple):
    chart: int
    semitones: float  # tempo and pitch change together
    place: float  # where in its clips it begins, as a share of the room that there is


class Player(NamedTuple):
    clip: Tensor  # [1 or 2, CLIP]
    passage: Passage
    pan: float  # from -1 to 1
    level: float


def random_passage(rng: np.random.Generator) -> Passage:
    return Passage(int(rng.integers(CHARTS)), float(np.clip(rng.normal(-0.6, 2), -4.5, HIGHEST_SHIFT)), rng.random())


def played_at_speed(clips: list[Tensor], passages: list[Passage], dice: Dice) -> Tensor:
    """Clips [1 or 2, CLIP] to [clip, 2, SAMPLES]."""
    audio = torch.stack([clip[channel] for clip in clips for channel in (0, -1)]).view(-1, 2, CLIP) / 32768
    speeds, places = dice.send([(2 ** (p.semitones / 12), p.place) for p in passages], torch.float64).T[..., None, None]
    return read_between(
        audio, 1 + places * (CLIP - 4 - SAMPLES * speeds) + speeds * torch.arange(SAMPLES, device=dice.device)
    )


class Band:
    def __init__(self, folder: Path, dice: Dice) -> None:
        self.dice = dice
        names = [name for weights in POOL_WEIGHTS.values() for name in weights]
        self.pools = {name: torch.from_numpy(load_pool(pool_path(folder, name))).to(dice.device) for name in names}

    def play(self, kind: str, passages: list[Passage]) -> Tensor:
        """One kind of stem for each passage, [passage, 2, SAMPLES] at unit level."""
        dice = self.dice
        # Dealing the sizes out, instead of drawing each, keeps the number of players nearly fixed.
        deal = (dice.rng.permutation(len(passages)) + dice.rng.random()) / len(passages)
        sizes = 1 + np.searchsorted(np.cumsum(PLAYERS[kind])[:-1], deal)
        players = [player for p, size in zip(passages, sizes, strict=True) for player in self._cast(kind, p, size)]
        audio = played_at_speed([player.clip for player in players], [player.passage for player in players], dice)
        audio = treated(audio, PLAYER_EFFECTS[kind], dice)
        audio *= dice.send([[[p.level * (1 + p.pan)], [p.level * (1 - p.pan)]] for p in players])
        owners = dice.send(np.repeat(range(len(passages)), sizes), torch.long)
        return treated(
            audio.new_zeros(len(passages), 2, SAMPLES).index_add_(0, owners, audio), STEM_EFFECTS[kind], dice
        )

    def _cast(self, kind: str, passage: Passage, size: int) -> list[Player]:
        """A leader, and others who are no louder and mostly stand on either side."""
        rng, weights = self.dice.rng, POOL_WEIGHTS[kind]
        name, spread = pick_weighted(rng, weights), rng.uniform(-1, 1) * pick(rng, [0.1, 1, 1, 1.5])
        off_centre = kind == "other" or (kind != "backing" and rng.random() < 0.07)
        pans = [spread * (1 if kind == "other" else 0.5) if off_centre else rng.normal(0, 0.02)]
        pans += [side * spread + rng.normal(0, 0.2) for side in (-1, 1, 0)[: size - 1]]
        players = []
        for number, pan in enumerate(pans):
            if number and rng.random() < (0.5 if kind == "vocals" else 0.75):
                name = pick_weighted(rng, weights)
            level = rng.uniform(0.3, 1 if kind == "other" else 0.8) if number else 1
            players.append(Player(self._clip(name, passage.chart), passage, min(max(pan, -1), 1), level))
        return players

    def _clip(self, name: str, chart: int) -> Tensor:
        """One that follows the chart, if the pool was made from charts."""
        pool, rng = self.pools[name], self.dice.rng
        return pool[pick(rng, range(chart, len(pool), CHARTS) if len(pool) >= CHARTS else range(len(pool)))]
