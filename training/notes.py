"""Notes, and how to get them out of MIDI files."""

from pathlib import Path
from typing import NamedTuple

import mido

from training.audio import Random
from training.chance import pick
from training.pools import CLIP_SECONDS

DRUM_PROGRAM = -1
DRUM_CHANNEL = 9


class Note(NamedTuple):
    start: float  # seconds
    length: float
    pitch: int
    velocity: int
    program: int = 0  # General MIDI


def read_midi(path: Path) -> list[Note]:
    """Gives no notes for a file that has a malformed key signature, as a few of the games' files do."""
    try:
        midi = mido.MidiFile(path, clip=True)
    except mido.KeySignatureError:
        return []
    notes: list[Note] = []
    held: dict[tuple[int, int], tuple[float, int]] = {}
    programs, now = [0] * 16, 0.0
    for message in midi:
        now += message.time
        if message.type == "program_change":
            programs[message.channel] = message.program
        elif message.type in ("note_on", "note_off"):
            key = (message.channel, message.note)
            if key in held:
                start, velocity = held.pop(key)
                program = DRUM_PROGRAM if message.channel == DRUM_CHANNEL else programs[message.channel]
                notes.append(Note(start, now - start, message.note, velocity, program))
            if message.type == "note_on" and message.velocity:
                held[key] = (now, message.velocity)
    return sorted(notes)


def excerpt(notes: list[Note], rng: Random) -> list[Note]:
    begin = max(min(pick(rng, notes).start, notes[-1].start - CLIP_SECONDS), 0)
    return [note._replace(start=note.start - begin) for note in notes if 0 <= note.start - begin < CLIP_SECONDS]


def with_program(notes: list[Note], program: int) -> list[Note]:
    return [note._replace(program=program) for note in notes]
