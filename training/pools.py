"""Pools of five-second clips: int16 arrays of shape [clip, channel, sample], one .npy file each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from training.audio import RATE, Array
from training.errors import InputError

CLIP_SECONDS = 5
CLIP = CLIP_SECONDS * RATE
DEFAULT_DATA = Path.home() / ".cache" / "unbraid-training"

Pool = NDArray[np.int16]


def cut(audio: Array, hop_seconds: float = CLIP_SECONDS, active: float = 0.5) -> Iterator[Array]:
    """Yields the clips in which `active` of the 100 ms frames are within 30 dB of the loudest."""
    frame = RATE // 10
    frames = audio.shape[1] // frame
    power = np.square(audio[:, : frames * frame]).reshape(len(audio), frames, frame).mean((0, 2))
    loud = power > max(power.max(initial=0) * 1e-3, 1e-8)
    length = CLIP // frame
    for start in range(0, frames - length + 1, round(hop_seconds * 10)):
        if loud[start : start + length].mean() >= active:
            yield audio[:, start * frame : start * frame + CLIP]


def pool_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.npy"


def write_pool(path: Path, pool: Pool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    with partial.open("wb") as file:
        np.save(file, pool)
    partial.replace(path)


def save_pool(path: Path, clips: Iterable[Array]) -> int:
    """Writes the clips, each scaled to full range, and returns their number.

    Silent clips stay, because a clip's position says which clips of other pools it goes with.
    """
    scaled = [(clip * (32767 / max(np.abs(clip).max(), 1e-4))).astype(np.int16) for clip in clips]
    if not scaled:
        raise InputError(f"{path}: its sources gave no clip of {CLIP_SECONDS} seconds")
    write_pool(path, np.ascontiguousarray(np.stack(scaled)))
    return len(scaled)


def load_pool(path: Path) -> Pool:
    if not path.exists():
        raise InputError(f"{path}: no such pool; run python -m training.prepare first")
    try:
        pool: Pool = np.load(path, mmap_mode="c")  # PyTorch wants its arrays writable
    except (ValueError, EOFError) as error:
        raise InputError(f"{path}: damaged ({error}); delete it and prepare it again") from None
    return pool
