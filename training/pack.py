"""Squeezes the pools to a twelfth of their size as Ogg Vorbis, to take them to a machine with a GPU, and back."""

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile

from training.audio import RATE, find_files, read_native
from training.errors import InputError, run_command
from training.pools import CLIP, DEFAULT_DATA, Pool, load_pool, pool_path, write_pool

PART_CLIPS = 100
COMPRESSION = 0.9  # Vorbis quality 1, whose noise lies 12 to 22 dB under the sound
HEADROOM = 0.7  # decoding overshoots


def pack_part(clips: Pool, path: Path) -> None:
    partial = path.with_suffix(".part")
    with soundfile.SoundFile(partial, "w", RATE, clips.shape[1], format="OGG", compression_level=COMPRESSION) as file:
        for clip in clips:
            file.write(clip.T * np.float32(HEADROOM / 32768))
    partial.replace(path)


def unpack_part(path: Path) -> Pool:
    audio = read_native(path)[0]
    if audio.shape[1] % CLIP:
        raise InputError(f"{path}: cut short, or not a packed pool")
    return (audio.clip(-1, 1) * 32767).astype(np.int16).reshape(len(audio), -1, CLIP).swapaxes(0, 1)


def pack(pools: Path, packed: Path) -> None:
    """Gives each pool a folder of numbered parts. Parts that are already there are kept."""
    parts: dict[Path, Pool] = {}
    for path in find_files(pools, "*.npy"):
        pool, folder = load_pool(path), packed / path.stem
        folder.mkdir(parents=True, exist_ok=True)
        parts |= {folder / f"{n:05}.ogg": pool[n : n + PART_CLIPS] for n in range(0, len(pool), PART_CLIPS)}
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(lambda path: pack_part(parts[path], path), [path for path in parts if not path.exists()]))


def unpack(packed: Path, pools: Path) -> None:
    """Pools that are already there are kept."""
    folders = [folder for folder in find_files(packed, "*/") if not pool_path(pools, folder.name).exists()]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        decoding = {folder.name: threads.map(unpack_part, find_files(folder, "*.ogg")) for folder in folders}
        for name, parts in decoding.items():
            write_pool(pool_path(pools, name), np.ascontiguousarray(np.concatenate(list(parts))))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.pack", description=__doc__)
    parser.add_argument("packed", type=Path, help="the folder of Ogg files")
    parser.add_argument("--unpack", action="store_true", help="turn them back into pools")
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="the folder that holds pools/")
    options = parser.parse_args(arguments)
    if options.unpack:
        unpack(options.packed, options.data / "pools")
    else:
        pack(options.data / "pools", options.packed)


if __name__ == "__main__":
    run_command(main)
