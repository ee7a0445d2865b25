"""Mixes the clip that `unbraid models check` separates: five seconds of a real singer, over sampled instruments.

Usage: python -m training.check_clip resources/check.ogg [--data FOLDER]. Needs FluidSynth, FFmpeg, and three of the
sources that training.prepare gathers. The file holds each part in turn, in the order of model/check/clip.h. The engine
adds them up and lays a noise floor under them, so the parts as they decode are the true stems.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from training.audio import RATE, Array, decode, find_files
from training.notes import Note
from training.pools import CLIP, DEFAULT_DATA
from training.soundfonts import DRUM_FONT, GENERAL_MIDI_FONTS, render

SINGER = "vocadito-2/tests/resources/vocadito_10.wav"
SINGER_START = 0.3  # seconds
BEAT = 0.55  # seconds
# B, E, F sharp and B major suit the tune. Each has two beats: its root for the bass, and a voicing.
CHORDS = ((35, (59, 63, 66)), (40, (59, 64, 68)), (42, (58, 61, 66)), (35, (59, 63, 66)))
FINGERED_BASS, STEEL_GUITAR, PIANO, STRINGS = 33, 25, 0, 48  # General MIDI programs
# The MIDI note and the beat of each stroke.
KIT: dict[str, list[tuple[int, float]]] = {
    "kick": [(36, beat) for beat in (0, 1.5, 2, 3.5, 4, 5.5, 6, 8)],
    "snare": [(38, beat) for beat in (1, 3, 5, 6.5)],
    "toms": [(45, 7), (45, 7.25), (41, 7.5), (41, 7.75)],
    "hh": [(42, half / 2) for half in range(1, 14)],
    "crash": [(49, 0), (49, 8)],
}
# The RMS of each part in dBFS, in the file's order.
LEVELS = {
    "voice": -22,
    "reverb": -31,
    "kick": -26,
    "snare": -29,
    "toms": -33,
    "hh": -38,
    "crash": -36,
    "bass": -25,
    "guitar": -29,
    "piano": -29,
    "strings": -32,
}


def band() -> dict[str, list[Note]]:
    parts: dict[str, list[Note]] = {"bass": [], "guitar": [], "piano": [], "strings": []}
    for number, (root, voicing) in enumerate((*CHORDS, CHORDS[0])):
        start = 2 * BEAT * number
        for beat, length in ((0, 1.4), (1.5, 0.45)):
            parts["bass"].append(Note(start + beat * BEAT, length * BEAT, root, 105, FINGERED_BASS))
        for string, pitch in enumerate((root + 12, *voicing)):
            for beat in (0.5, 1.5):
                strum = start + beat * BEAT + 0.012 * string
                parts["guitar"].append(Note(strum, 0.9 * BEAT, pitch, 90, STEEL_GUITAR))
        for step, pitch in enumerate((*voicing, voicing[1])):
            parts["piano"].append(Note(start + step * BEAT / 2, BEAT, pitch + 12, 90, PIANO))
        parts["strings"] += [Note(start, 2 * BEAT, pitch, 85, STRINGS) for pitch in voicing]
    return parts


def hall(voice: Array) -> Array:
    """The reverberation alone, which falls by 60 dB in 1.6 s after a gap of 25 ms."""
    seconds = np.arange(2 * RATE) / RATE
    noise = sosfilt(butter(1, 5000, fs=RATE, output="sos"), np.random.default_rng(0).standard_normal((2, len(seconds))))
    return np.asarray(fftconvolve(voice, noise * 10 ** (-3 * seconds / 1.6) * (seconds > 0.025), axes=1)[:, :CLIP])


def recorded_parts(sources: Path) -> dict[str, Array]:
    voice = decode(sources / SINGER, 2)[:, round(SINGER_START * RATE) :][:, :CLIP]
    strokes = [[Note(beat * BEAT, 3, pitch, 105) for pitch, beat in piece] for piece in KIT.values()]
    players = band()
    return {
        "voice": voice,
        "reverb": hall(voice),
        **dict(zip(KIT, render(strokes, find_files(sources, DRUM_FONT)[0]), strict=True)),
        **dict(zip(players, render([*players.values()], find_files(sources, GENERAL_MIDI_FONTS[0])[0]), strict=True)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="the folder that training.prepare fills")
    arguments = parser.parse_args()
    parts = recorded_parts(arguments.data / "sources")
    fade = np.minimum(np.arange(CLIP, 0, -1) / (0.1 * RATE), 1)
    levelled = [parts[name] * fade * 10 ** (level / 20) / parts[name].std() for name, level in LEVELS.items()]
    samples = np.concatenate(levelled, axis=1).T.astype("<f4").tobytes()
    source = ["-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", "-"]
    command = ["ffmpeg", "-v", "error", "-y", *source, "-c:a", "libvorbis", "-q:a", "2", "-bitexact"]
    subprocess.run([*command, str(arguments.output)], input=samples, check=True)


if __name__ == "__main__":
    main()
