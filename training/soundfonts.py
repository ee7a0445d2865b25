"""Renders parts through FluidSynth, for the many instruments that have no recorded samples here."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import mido
import numpy as np

from training.audio import RATE, Array, Random, find_files, run_tool
from training.beats import drum_part, read_grooves
from training.chance import pick
from training.charts import CHARTS, Chart, chart_for
from training.effects import bass_amplifier
from training.notes import DRUM_CHANNEL, DRUM_PROGRAM, Note, excerpt, read_midi, with_program
from training.parts import bass_line, chord_part, lead_line
from training.pools import CLIP, CLIP_SECONDS

GENERAL_MIDI_FONTS = ("fluid-soundfont-gm/**/FluidR3_GM.sf2", "musescore-general-soundfont/**/*Full.sf3")
DRUM_FONT = "avldrums.lv2-soundfont/usr/share/**/Red_Zeppelin*.sf2"
GAMES = ("openttd-openmsx", "simutrans-data", "planetblupi-music-midi")
KITS = (0, 8, 16, 24, 25, 32, 40)
BASS_PROGRAMS = (32, 32, 33, 33, 33, 34, 34, 35, 36, 38, 39)
CHORD_PROGRAMS = (
    0,
    0,
    1,
    2,
    4,
    5,
    7,
    16,
    17,
    18,
    24,
    25,
    25,
    25,
    25,
    25,
    26,
    27,
    27,
    28,
    29,
    30,
    48,
    50,
    61,
    89,
    90,
    105,
)
OTHER_PROGRAMS = (*range(32), *range(40, 52), *range(55, 85), *range(86, 91), *range(92, 112))  # no bass, no choir
SLOT_MS = CLIP_SECONDS * 1000 + 200
PAN, ALL_SOUND_OFF = 10, 120  # controllers


def part_events(notes: list[Note], number: int) -> Iterator[tuple[int, mido.Message]]:
    """The messages of one part in its own time slot, with their times in milliseconds."""
    base, end = number * SLOT_MS, number * SLOT_MS + CLIP_SECONDS * 1000 + 50
    programs = sorted({note.program for note in notes})[:DRUM_CHANNEL]
    for slot, program in enumerate(programs):
        channel, patch = (DRUM_CHANNEL, KITS[number % len(KITS)]) if program == DRUM_PROGRAM else (slot, program)
        pan = 64 if len(programs) == 1 else 24 + (number * 31 + slot * 47) % 80
        yield base, mido.Message("program_change", channel=channel, program=patch)
        yield base, mido.Message("control_change", channel=channel, control=PAN, value=pan)
        yield end + 50, mido.Message("control_change", channel=channel, control=ALL_SOUND_OFF)
        for note in (note for note in notes if note.program == program):
            on = mido.Message("note_on", channel=channel, note=note.pitch, velocity=note.velocity)
            start = min(base + 1 + int(note.start * 1000), end - 1)
            yield start, on
            yield min(start + max(int(note.length * 1000) - 3, 1), end), on.copy(velocity=0)


def render(parts: list[list[Note]], soundfont: Path) -> Iterator[Array]:
    """Renders the parts one after another in a single run, since loading the soundfont is slow."""
    events = [event for number, notes in enumerate(parts) for event in part_events(notes, number)]
    events.append((len(parts) * SLOT_MS, mido.Message("control_change", control=ALL_SOUND_OFF)))
    track, now = mido.MidiTrack(), 0
    for time, message in sorted(events, key=lambda event: event[0]):
        track.append(message.copy(time=time - now))
        now = time
    with tempfile.TemporaryDirectory() as folder:
        mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(f"{folder}/in.mid")  # one tick is 1 ms
        options = f"-niq -R0 -C0 -r {RATE} -T raw -O float -F".split()
        run_tool("fluidsynth", *options, f"{folder}/out", soundfont, f"{folder}/in.mid", subject=soundfont)
        audio = np.fromfile(f"{folder}/out", np.float32).reshape(-1, 2).T
    for number in range(len(parts)):
        yield audio[:, number * SLOT_MS * RATE // 1000 :][:, :CLIP]


def render_charts(sources: Path, write: Callable[[Chart], list[Note]], clips: int) -> Iterator[Array]:
    """The first half of the clips on one General MIDI set, and the second half on the other."""
    for half, pattern in enumerate(GENERAL_MIDI_FONTS):
        numbers = range(half * clips // 2, (half + 1) * clips // 2)
        yield from render([write(chart_for(number)) for number in numbers], find_files(sources, pattern)[0])


def midi_drums(sources: Path) -> Iterator[Array]:
    rng, grooves = np.random.default_rng(11), read_grooves(sources)
    yield from render_charts(sources, lambda chart: drum_part(chart, grooves, rng), 2 * CHARTS // 3)
    parts = [with_program(drum_part(chart_for(number), grooves, rng), 0) for number in range(2 * CHARTS // 3, CHARTS)]
    yield from render(parts, find_files(sources, DRUM_FONT)[0])


def midi_bass(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(12)
    for clip in render_charts(sources, lambda c: with_program(bass_line(c, rng), pick(rng, BASS_PROGRAMS)), CHARTS):
        mono = clip.mean(0, keepdims=True)
        yield bass_amplifier(mono, rng) if rng.random() < 0.6 else mono


def accompaniment(chart: Chart, rng: Random) -> list[Note]:
    if rng.random() < 0.25:
        return with_program(lead_line(chart, rng), pick(rng, OTHER_PROGRAMS))
    return with_program(chord_part(chart, rng), pick(rng, CHORD_PROGRAMS))


def midi_other(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(13)
    return render_charts(sources, lambda chart: accompaniment(chart, rng), 3 * CHARTS // 2)


def midi_arrangements(sources: Path) -> Iterator[Array]:
    """Excerpts of composed music, without its drums and bass."""
    rng = np.random.default_rng(14)
    songs = (read_midi(path) for game in GAMES for path in find_files(sources / game, "**/*.mid"))
    others = [[note for note in song if note.program in OTHER_PROGRAMS and note.pitch >= 43] for song in songs]
    others = [notes for notes in others if len(notes) > 100]
    return render_charts(sources, lambda _: excerpt(pick(rng, others), rng), CHARTS)
