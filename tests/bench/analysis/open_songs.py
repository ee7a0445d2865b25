"""Scores the beats and bars of `unbraid analyse` on clips of openly licensed songs, most at another, drifting tempo.

Most are rendered from MIDI, whose chords change exactly on the beat. Constants that are fitted to these can do worse on
real bands. A third of the songs is set aside.
Needs Debian's fluidsynth, fluid-soundfont-gm, mma, openttd-openmsx, simutrans-data, planetblupi-music-midi,
fretsonfire-songs-muldjord and fretsonfire-songs-sectoid.
Usage: python -m tests.bench.analysis.open_songs
"""

import re
import subprocess
import tempfile
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import mido
import numpy as np
import soundfile
from scipy.signal import fftconvolve

from tests.analysis.band import f_measure
from tests.bench.analysis.real_songs import analyse, drifting_copy

SHARE = Path("/usr/share")
SCORE_FOLDERS = ("games/openttd/baseset/openmsx", "games/simutrans/music", "planetblupi/music")
STYLES = {
    "casio": "16beat1 16shuffle1 60spop 60srock 60ssoul 80spop 8beat1 8beatpop2 blues dancepop1 discosoul funk1 funk2"
    " heavymetal hip-hop house pop poprock1 poprock2 popshuffle1 r+b rock1 rock2 shuffleboogie shufflerock soul twist",
    "stdlib": "50srock basicrock bluegrass bvfunk calypso countryblues countryswing countrywaltz fastblues folkrock"
    " hillcountry jive rockwaltz ska softrock zydeco",
}
PROGRESSIONS = ("E E A E B7 A E E", "Am F C G", "D D G A", "Em Em C D", "G C G D", "A7 A7 A7 A7 D7 D7", "Bm G,A")
RATE = 44100
SCORE_SECONDS = 24
DRUM_CHANNEL = 9


@dataclass
class Clip:
    audio: np.ndarray
    beats: np.ndarray  # seconds
    downbeats: np.ndarray

    @property
    def bpm(self):
        return 60 / np.median(np.diff(self.beats))

    def between(self, start, end):
        end = min(end, len(self.audio) / RATE)
        inside = (times[(times >= start) & (times < end)] - start for times in (self.beats, self.downbeats))
        return Clip(self.audio[int(start * RATE) : int(end * RATE)], *inside)

    def drifting(self, bpm, random):
        audio, places = drifting_copy(self.audio, RATE, bpm / self.bpm, random)
        moved = (
            np.interp(times * RATE, places, np.arange(len(places)), -1, -1) for times in (self.beats, self.downbeats)
        )
        return Clip(audio, *(samples[samples >= 0] / RATE for samples in moved))


def timed_messages(path):
    """Each message with its time in seconds and in crotchets."""
    seconds, crotchets, period = 0.0, 0.0, 0.5
    for message in mido.MidiFile(path, clip=True):
        seconds += message.time
        crotchets += message.time / period
        if message.type == "set_tempo":
            period = message.tempo / 1e6
        yield seconds, crotchets, message


def render(messages, start, folder):
    score = mido.MidiFile(ticks_per_beat=500)  # a tick is a millisecond
    track, now = score.add_track(), 0
    for seconds, _, message in messages:
        is_early_note = seconds < start and message.type == "note_on"
        if not (message.is_meta or is_early_note or seconds > start + SCORE_SECONDS):
            tick = max(0, round(1000 * (seconds - start)))
            track.append(message.copy(time=tick - now))
            now = tick
    track.extend(mido.Message("control_change", channel=channel, control=120) for channel in range(16))
    score.save(folder / "part.mid")
    options = [
        "-niq",
        "-r",
        str(RATE),
        "-O",
        "float",
        "-o",
        "synth.dynamic-sample-loading=1",
        "-F",
        folder / "part.wav",
    ]
    subprocess.run(
        ["fluidsynth", *options, SHARE / "sounds/sf2/FluidR3_GM.sf2", folder / "part.mid"],
        check=True,
        capture_output=True,
    )
    return soundfile.read(folder / "part.wav")[0].mean(axis=1)


def roughen(messages, random):
    """Each player is a little early or late with each note, and the drums may be well down in the mix."""
    drum_level = random.uniform(0.65, 1)
    for seconds, crotchets, message in messages:
        if message.type == "note_on" and message.velocity > 0:
            force = random.uniform(0.8, 1) * (drum_level if message.channel == DRUM_CHANNEL else 1)
            slip = 0.012 * np.sin(1000 * crotchets * (1 + message.channel))  # the notes of a chord share it
            yield seconds + 0.012 + slip, crotchets, message.copy(velocity=max(1, int(force * message.velocity)))
        else:
            yield seconds, crotchets, message


def in_a_room(audio, random):
    """Adds echoes, and drives the mix as a loud master does."""
    echoes = random.normal(size=RATE // 2) * np.exp(-np.linspace(0, 6, RATE // 2))
    audio = audio + random.uniform(0.2, 0.6) * fftconvolve(audio, echoes / np.linalg.norm(echoes))[: len(audio)]
    return np.tanh(random.uniform(0.2, 0.7) * audio / audio.std())


def excerpt_of_score(path, folder, random):
    """None unless its notes keep to the bars that it declares, at a tempo that people would tap."""
    try:
        messages = list(timed_messages(path))
    except mido.KeySignatureError:
        return None
    meters = {(each.numerator, each.denominator) for _, _, each in messages if each.type == "time_signature"} or {
        (4, 4)
    }
    notes = np.array([(*times, each.channel) for *times, each in messages if each.type == "note_on" and each.velocity])
    seconds, crotchets, channels = notes.T
    on_beat = np.mean(np.abs(crotchets - np.round(crotchets)) < 0.06)
    if meters not in ({(4, 4)}, {(3, 4)}) or on_beat < 0.3 or np.mean(channels == DRUM_CHANNEL) < 0.05:
        return None
    start = random.uniform(0.2, 0.7) * max(0, seconds[-1] - SCORE_SECONDS)
    beats = np.interp(np.arange(crotchets[-1]), crotchets, seconds) + 0.012 - start
    if not 70 <= 60 / np.median(np.diff(beats)) <= 180:
        return None
    audio = render(sorted(roughen(messages, random), key=lambda timed: timed[0]), start, folder)
    return Clip(in_a_room(audio, random), beats, beats[:: min(meters)[0]]).between(0, SCORE_SECONDS)


def excerpt_of_style(path, folder, random):
    grooves = re.findall(r"(?im)^\s*DefGroove\s+(\S+)", path.read_text(errors="replace"))
    groove = next(name for name in grooves if not re.search("(?i)intro|end|fill", name))
    bars = (PROGRESSIONS[random.integers(len(PROGRESSIONS))].split() * 16)[:32]
    lines = [f"RndSeed {random.integers(1000)}", f"Use {path}", f"Tempo {random.integers(90, 150)}", f"Groove {groove}"]
    (folder / "style.mma").write_text("\n".join([*lines, *(bar.replace(",", " / ") for bar in bars), ""]))
    subprocess.run(["mma", "-f", folder / "style.mid", folder / "style.mma"], check=True, capture_output=True)
    return excerpt_of_score(folder / "style.mid", folder, random)


def recording(path):
    """Its score has one tempo, and starts on a bar line."""
    guitar, backing = (
        soundfile.read(path / name, dtype="float32")[0].mean(axis=1) for name in ("guitar.ogg", "song.ogg")
    )
    length = min(len(guitar), len(backing))
    tempo = next(each.tempo for each in mido.MidiFile(path / "notes.mid") if each.type == "set_tempo")
    delay = 0.04 if path.parent.name == "sectoid" else 0  # seconds by which the sound trails the score
    beats = np.arange(delay, length / RATE, tempo / 1e6)
    return Clip(guitar[:length] + backing[:length], beats, beats[::4])


def excerpts_of(kind, path, folder, random):
    if kind == "recordings":
        song = recording(path)
        return [song.between(start, start + 24) for start in np.linspace(0.15, 0.7, 4) * len(song.audio) / RATE]
    excerpt = (excerpt_of_score if kind == "scores" else excerpt_of_style)(path, folder, random)
    return [excerpt] if excerpt else []


def clips(folder):
    """Yields the part of the set, the kind of song, its name and a clip. One clip in three is steady."""
    songs = {
        "recordings": sorted(path.parent for path in SHARE.glob("games/fretsonfire/data/songs/*/*/notes.mid")),
        "styles": [SHARE / f"mma/lib/{maker}/{name}.mma" for maker, names in STYLES.items() for name in names.split()],
        "scores": [path for name in SCORE_FOLDERS for path in sorted((SHARE / name).glob("*.mid"))],
    }
    for kind, paths in songs.items():
        for number, path in enumerate(paths):
            random = np.random.default_rng(zlib.crc32(path.name.encode()))
            part = "set aside" if number % 3 == 2 else "development"
            for excerpt in excerpts_of(kind, path, folder, random):
                for tempi in (None, (70, 120), (120, 170)):
                    clip = excerpt.drifting(random.uniform(*tempi), random) if tempi else excerpt
                    start = random.uniform(0, 2)
                    yield part, kind, path.stem, clip.between(start, start + random.uniform(8, 22))


def main():
    scores = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for part, kind, _, clip in clips(Path(folder)):
            found = analyse(clip.audio, RATE, Path(folder))
            score = f_measure(found["beats"], clip.beats), f_measure(found["downbeats"], clip.downbeats)
            scores[part, kind].append(score)
            scores[part, "all"].append(score)
    for (part, kind), values in sorted(scores.items()):
        beats, downbeats = np.mean(values, axis=0)
        print(f"{part:12}{kind:11}{len(values):4} clips: beats {beats:.3f}, downbeats {downbeats:.3f}")


if __name__ == "__main__":
    main()
