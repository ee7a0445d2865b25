"""Reads songs with true stems: folders in MUSDB18-HQ's layout, and .stem.mp4 files."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.audio import RATE, STEMS, Array, decode, read_native
from training.errors import InputError
from training.pools import CLIP, CLIP_SECONDS

SUFFIXES = (".wav", ".flac", ".aiff", ".aif", ".ogg", ".mp3")
BLEED = 3e-4  # a stem with less than this share of a clip's energy counts as silent


class Song(NamedTuple):
    mixture: Array  # [2, sample]
    stems: Array  # [stem, 2, sample]


def track_path(folder: Path, name: str) -> Path | None:
    return next((path for suffix in SUFFIXES if (path := folder / f"{name}{suffix}").is_file()), None)


def find_songs(folder: Path) -> list[Path]:
    """Every .stem.mp4 file, and every folder that holds a stem, at any depth."""
    if not folder.exists():
        raise InputError(f"{folder}: no such folder")
    paths = [folder, *sorted(folder.rglob("*"))]
    songs = [p for p in paths if p.name.endswith(".stem.mp4") or any(track_path(p, stem) for stem in STEMS)]
    if not songs:
        raise InputError(f"{folder}: holds no .stem.mp4 file and no folder with drums, bass, other or vocals")
    return songs


def read_stereo(path: Path) -> Array:
    audio, rate = read_native(path)
    if rate != RATE or len(audio) > 2:
        audio = decode(path, min(len(audio), 2))
    if not np.isfinite(audio).all():
        raise InputError(f"{path}: holds samples that are not finite")
    return np.broadcast_to(audio, (2, audio.shape[1]))


def read_song(path: Path) -> Song:
    """A missing stem is silent, a short one is padded, and a missing mixture is the sum of the stems."""
    names = ("mixture", *STEMS)
    if path.is_dir():
        tracks = {name: read_stereo(file) for name in names if (file := track_path(path, name))}
    else:
        tracks = {name: decode(path, 2, stream) for stream, name in enumerate(names)}
    audio = np.zeros((len(names), 2, max(track.shape[1] for track in tracks.values())), np.float32)
    for name, track in tracks.items():
        audio[names.index(name), :, : track.shape[1]] = track
    if not audio[1:].any():
        raise InputError(f"{path}: every stem is silent")
    return Song(audio[0] if "mixture" in tracks else audio[1:].sum(0), audio[1:])


def multitrack_clips(folder: Path) -> Iterator[Array]:
    """[stem, 2, CLIP] for each five seconds of each song in which something plays."""
    for path in find_songs(folder):
        stems = read_song(path).stems
        if stems.shape[-1] < CLIP:
            raise InputError(f"{path}: shorter than {CLIP_SECONDS} seconds")
        for start in range(0, stems.shape[-1] - CLIP + 1, CLIP):
            clip = stems[..., start : start + CLIP]
            energy = np.square(clip).sum((1, 2), keepdims=True)
            if energy.sum() > 1e-7 * CLIP:
                yield clip * (energy > BLEED * energy.sum())
