"""Charts: the tempo, key, chords and riff that the players of one five-second passage agree on.

Clip number n of every charted pool follows chart n % CHARTS, so takes from different pools play together.
"""

from dataclasses import dataclass

import numpy as np

from training.chance import log_uniform, pick
from training.pools import CLIP_SECONDS

CHARTS = 400
BAR = 8  # steps, each an eighth note
MAJOR = (0, 2, 4, 5, 7, 9, 11)
RIFF_INTERVALS = (0, 0, 0, 0, 3, 5, 7, 10, 12, -2)


@dataclass(frozen=True)
class Chart:
    step: float  # seconds
    swing: float  # share of a step by which the off-beats are late
    key: int  # pitch class of the major scale that holds the chords
    degrees: tuple[int, ...]  # for each step, the scale degree of its chord
    accents: tuple[bool, ...]  # for each step of a bar, whether the kick drum plays
    riff: tuple[int | None, ...]  # for each step of two bars, semitones above the root, or no new note
    unison: bool  # bass and guitar both tend to play the riff

    @property
    def steps(self) -> int:
        return len(self.degrees)

    def time(self, step: float) -> float:
        return (step + self.swing * (1 - abs(step % 2 - 1))) * self.step

    def scale_note(self, degree: int) -> int:
        return self.key + MAJOR[degree % 7] + 12 * (degree // 7)

    def root(self, step: float, lowest: int) -> int:
        """The chord's root as a MIDI note in the octave that starts at `lowest`."""
        return lowest + (self.scale_note(self.degrees[int(step)]) - lowest) % 12

    def interval(self, step: float, degrees_up: int) -> int:
        """Semitones from the chord's root to a higher note of the scale."""
        degree = self.degrees[int(step)]
        return self.scale_note(degree + degrees_up) - self.scale_note(degree)


def chart_for(clip_number: int) -> Chart:
    rng = np.random.default_rng([1, clip_number % CHARTS])
    step = 30 / log_uniform(rng, 72, 190)
    steps = int(CLIP_SECONDS / step) + 1
    degrees = np.repeat(rng.choice([0, 0, 1, 2, 3, 3, 4, 4, 5, 5], steps), pick(rng, [4, 8, 8, 8, 16, 16]))[:steps]
    accents = rng.random(BAR) < [1, 0.15, 0.2, 0.4, 0.75, 0.45, 0.2, 0.25]
    density = rng.uniform(0.45, 1)
    riff = [0, *(pick(rng, RIFF_INTERVALS) if rng.random() < density else None for _ in range(2 * BAR - 1))]
    return Chart(
        step=step,
        swing=pick(rng, [0, 0, 0, 0, 0.15, 0.33]),
        key=int(rng.integers(12)),
        degrees=tuple(degrees.tolist()),
        accents=tuple(accents.tolist()),
        riff=tuple(riff),
        unison=rng.random() < 0.25,
    )
