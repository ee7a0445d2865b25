"""Gathers the open sources and turns them into pools of clips. Whatever is already there is kept."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from training import grains, kits, low_voices, orchestra, recordings, singing, soundfonts, strings, synthesisers
from training.audio import Array
from training.errors import run_command
from training.pools import DEFAULT_DATA, pool_path, save_pool
from training.sources import gather

# Each takes the sources' folder, and gives its name to a pool.
RECIPES: tuple[Callable[[Path], Iterator[Array]], ...] = (
    kits.played_drums,
    soundfonts.midi_drums,
    recordings.eif_drums,
    recordings.drum_loops,
    strings.played_bass,
    strings.ringing_bass,
    soundfonts.midi_bass,
    synthesisers.synth_bass,
    recordings.eif_bass,
    strings.electric_guitar,
    strings.lead_guitar,
    strings.acoustic_guitar,
    strings.guitar_takes,
    orchestra.keyboards,
    orchestra.soloists,
    recordings.real_guitar,
    soundfonts.midi_other,
    soundfonts.midi_arrangements,
    synthesisers.synth_other,
    recordings.eif_other,
    singing.sung_speech,
    singing.sustained_singing,
    singing.revoiced_singing,
    singing.revoiced_phrases,
    grains.respaced_speech,
    low_voices.low_singing,
    recordings.pjs,
    recordings.eif_lead,
    recordings.pop_phrases,
    recordings.shouts,
    recordings.solo_singing,
    recordings.vowels,
    recordings.speech,
    recordings.growls,
    recordings.rock_backing,
    recordings.instrumentals,
    recordings.game_music,
)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.prepare", description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="where to keep it all (default: %(default)s)")
    data = parser.parse_args(arguments).data
    gather(data / "sources")
    for recipe in RECIPES:
        if not (path := pool_path(data / "pools", recipe.__name__)).exists():
            print(f"{recipe.__name__}: {save_pool(path, recipe(data / 'sources'))} clips", flush=True)


if __name__ == "__main__":
    run_command(main)
