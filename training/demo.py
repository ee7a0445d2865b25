"""Renders the demo clip: a score of our own, with every sound synthesised. It is never trained on.

Usage: python -m training.demo resources/demo.ogg. Needs espeak-ng, whose words are made to sing.
"""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pedalboard
import pyworld
import soundfile
from scipy.ndimage import gaussian_filter1d
from scipy.signal import butter, resample_poly, sosfilt

from training.audio import RATE, Array

BEAT = 60 / 104  # seconds
BARS = 8
LENGTH = round((4 * BARS + 4) * BEAT * RATE)
ROOTS = [45, 41, 48, 43, 45, 41, 43, 48, 48]  # MIDI notes, one a bar
MINOR_ROOTS = {45}
# Word, MIDI note, beats. The singer comes in after half a bar.
SONG = (
    "pull 64 1, one 64 1, thread 65 1.5, and 64 .5, the 62 .5, song 60 1.5, comes 62 1, free 64 3, - 0 1, "
    "low 62 1, and 62 .5, high 67 2.5, - 0 1, all 69 1, the 67 .5, lines 64 1.5, we 65 1, wove 69 2, - 0 1, "
    "now 67 1, lie 67 1.5, side 65 1, by 62 1.5, side 64 4"
)
FRAME_SECONDS = 0.005
NOISE = np.random.default_rng(0)


def hertz(note: float | Array) -> Array:
    return np.asarray(440 * 2 ** ((note - 69) / 12))


def seconds(duration: float) -> Array:
    return np.arange(round(duration * RATE)) / RATE


def place(track: Array, beat: float, sound: Array, pan: float = 0) -> None:
    start = round(beat * BEAT * RATE)
    sound = (sound * np.minimum(np.arange(len(sound))[::-1] / 400, 1))[: LENGTH - start]
    track[:, start : start + len(sound)] += np.outer([1 - pan, 1 + pan], sound)


def hiss(lowest: float, decay: float) -> Array:
    time = seconds(6 * decay)
    noise = sosfilt(butter(2, lowest, "highpass", fs=RATE, output="sos"), NOISE.standard_normal(len(time)))
    return np.asarray(noise * np.exp(-time / decay))


def thump(pitch: float, decay: float) -> Array:
    time = seconds(6 * decay)
    return np.asarray(np.sin(2 * np.pi * pitch * (time - 0.03 * np.expm1(-time / 0.015))) * np.exp(-time / decay))


def pluck(note: int, beats: float, rolloff: float) -> Array:
    time, harmonics = seconds(beats * BEAT), np.arange(1, 25)[:, None]
    partials = np.sin(2 * np.pi * hertz(note) * harmonics * time) * np.exp(-time * (0.8 + 0.6 * harmonics))
    return np.asarray((partials / harmonics**rolloff).sum(0) * np.minimum(time / 0.004, 1))


def band() -> tuple[Array, Array, Array]:
    drums, bass, keys = np.zeros((3, 2, LENGTH))
    for bar, root in enumerate(ROOTS):
        first, last = 4 * bar, bar == BARS
        for beat in (0,) if last else (0, 1.5, 2.5):
            place(drums, first + beat, thump(52, 0.07))
            place(bass, first + beat, pluck(root - 12, 3.5 if last else 1.4 if beat != 1.5 else 0.9, 1.4))
        for beat in () if last else (1, 3):
            place(drums, first + beat, 0.35 * hiss(900, 0.06) + 0.5 * thump(185, 0.06))
        for eighth in range(0 if last else 8):
            place(drums, first + eighth / 2, (0.07 if eighth % 2 else 0.12) * hiss(7000, 0.025), 0.3)
        if bar % 4 == 0:
            place(drums, first, 0.12 * hiss(4000, 0.45), -0.3)
        chord = (12, 19, 24, 27 if root in MINOR_ROOTS else 28)
        for beat, beats in ((0, 3.8),) if last else ((0, 1.5), (1.5, 1.5), (3, 1)):
            for string, interval in enumerate(chord):
                place(keys, first + beat + 0.02 * string, pluck(root + interval, beats, 1.2), 0.4 * string - 0.6)
    return drums, bass, keys


def sung_word(word: str, note: int, duration: float) -> Array:
    spoken = subprocess.check_output(["espeak-ng", "-v", "en-us+f3", "-s", "140", "-z", "--stdout", word])
    audio, rate = soundfile.read(io.BytesIO(spoken))
    loud = np.flatnonzero(np.abs(audio) > 0.005)
    audio = resample_poly(audio[loud[0] : loud[-1]], RATE, rate)
    pitch, envelope, breath = pyworld.wav2world(audio, RATE, frame_period=1000 * FRAME_SECONDS)
    # The vowel takes up all of the time that the note has to spare.
    frames, source = round(duration / FRAME_SECONDS), np.arange(len(pitch))
    vowel = np.argmax(gaussian_filter1d(envelope[:, 20:140].sum(1) * (pitch > 0), 4))
    weight = np.exp(-0.5 * ((source - vowel) / 6) ** 2)
    clock = np.cumsum(1 + weight / weight.sum() * max(frames - len(pitch), 0))
    index = np.interp(np.linspace(0, clock[-1], frames), clock, source).astype(int)
    time = np.arange(frames) * FRAME_SECONDS
    line = note - 1.2 * np.exp(-time / 0.07) + 0.4 * np.clip(2 * time - 0.5, 0, 1) * np.sin(2 * np.pi * 5.5 * time)
    line += 0.6 * gaussian_filter1d(NOISE.standard_normal(frames), 8)
    sound = pyworld.synthesize(hertz(line) * (pitch[index] > 0), envelope[index], breath[index], RATE)
    return np.asarray(sound / sound.std())


def singer() -> Array:
    track, beat = np.zeros((2, LENGTH)), 2.0
    for word, note, beats in (part.split() for part in SONG.split(",")):
        if word != "-":
            place(track, beat - 0.08, sung_word(word, int(note), float(beats) * BEAT))
        beat += float(beats)
    return track


def main(path: Path) -> None:
    mix = np.zeros((2, LENGTH))
    for track, level, wet in zip((*band(), singer()), (0.8, 0.8, 0.7, 1), (0.04, 0, 0.12, 0.08), strict=True):
        room = pedalboard.Reverb(room_size=0.55, wet_level=wet, dry_level=0.5)
        mix += level * room((track / track.std()).astype(np.float32), RATE)
    samples = (0.85 * mix / np.abs(mix).max()).T.astype("<f4").tobytes()
    tags = ["-metadata", "title=Pull One Thread", "-metadata", "artist=Unbraid", "-metadata", "BPM=104"]
    source = ["-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", "-"]
    command = ["ffmpeg", "-v", "error", "-y", *source, "-c:a", "libvorbis", "-q:a", "4", "-bitexact", *tags, str(path)]
    subprocess.run(command, input=samples, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
