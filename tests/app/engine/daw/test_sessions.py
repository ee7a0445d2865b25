"""The files for a DAW, read back by other code than wrote them, and the loudness as FFmpeg measures it."""

import re
import shlex
import subprocess
import zipfile
from xml.etree import ElementTree

import mido
import numpy as np
import pytest
import soundfile
from band import SECTION, downbeats_of, drifting_grid, export, write_project

SECONDS = 8


def bar_lines(changes, count):
    """In seconds. A change is a beat, and a tempo in BPM or None, and a meter or None."""
    lines, clock, bpm, meter, left = [], 0.0, None, None, 0
    for beat in range(4 * count):
        for _, new_bpm, new_meter in (change for change in changes if change[0] == beat):
            assert not new_meter or left == 0, "the meter changes inside a bar"
            bpm, meter = new_bpm or bpm, new_meter or meter
        if left == 0:
            lines.append(clock)
            left = meter
        clock += 60 / bpm
        left -= 1
    return np.array(lines)


def midi_bar_lines(path):
    file = mido.MidiFile(path)
    changes, tick = [], 0
    for message in file.tracks[0]:
        tick += message.time
        if message.type == "set_tempo":
            changes.append((tick / file.ticks_per_beat, mido.tempo2bpm(message.tempo), None))
        elif message.type == "time_signature":
            assert message.denominator == 4
            changes.append((tick / file.ticks_per_beat, None, message.numerator))
    return bar_lines(changes, 12)


def worst_miss(downbeats, lines):
    return max(np.abs(lines - time).min() for time in downbeats)


@pytest.mark.parametrize(("first_beat", "pick_up"), [(0.0, 0), (0.002, 0), (0.02, 0), (0.2, 0), (2.9, 2)])
def test_the_midi_map_has_a_bar_line_on_every_downbeat(tmp_path, first_beat, pick_up):
    grid = drifting_grid(first_beat, SECONDS, pick_up)
    write_project(tmp_path, grid, SECONDS)
    lines = midi_bar_lines(export(tmp_path, "--daw", "midi")["outputs"][-1])
    assert worst_miss(downbeats_of(grid), lines) < 0.003


def test_every_kind_of_session_follows_a_range_a_speed_and_a_count_in(tmp_path):
    grid = drifting_grid(0.3, SECONDS)
    write_project(tmp_path, grid, SECONDS)
    changes = ("--start", 1, "--speed", 0.8, "--pitch", 2, "--count-in", 1)
    done = export(tmp_path, "--stems", "all", "--flac", "--daw", "midi,reaper,dawproject", *changes)
    *audio, midi, reaper, dawproject = done["outputs"]
    assert [path.name for path in (audio[-1], midi, reaper)] == ["click.flac", "tempo.mid", "session.rpp"]
    lead = done["frames"] / done["rate"] - (SECONDS - 1) / 0.8
    downbeats = lead + (downbeats_of(grid)[1:] - 1) / 0.8
    section = lead + (3 - 1) / 0.8

    click, rate = soundfile.read(audio[-1])
    assert all(np.abs(click[round(time * rate) :][:8]).max() > 0.4 for time in downbeats)

    assert worst_miss(downbeats, midi_bar_lines(midi)) < 0.001
    messages = list(mido.MidiFile(midi))
    times = np.cumsum([message.time for message in messages])
    assert [message.key for message in messages if message.type == "key_signature"] == ["F#m"]
    markers = [(message.text, time) for message, time in zip(messages, times, strict=True) if message.type == "marker"]
    assert markers == [(SECTION, pytest.approx(section, abs=0.002))]

    text = reaper.read_text()
    assert f"`{SECTION}`" in text
    lines = [shlex.split(line) for line in text.splitlines() if "MARKER" not in line]
    assert [reaper.parent / line[1] for line in lines if line[0] == "FILE"] == audio
    (start,) = {float(line[1]) for line in lines if line[0] == "POSITION"}
    points = np.array([[float(line[1]), float(line[2])] for line in lines if line[0] == "PT"])
    beats = np.cumsum([0, *np.diff(points[:, 0]) * points[:-1, 1] / 60])
    assert beats == pytest.approx(beats.round(), abs=1e-6)
    meters = [int(line[4]) & 0xFFFF if len(line) > 4 else None for line in lines if line[0] == "PT"]
    changes = list(zip(beats.round(), points[:, 1], meters, strict=True))
    assert worst_miss(start + downbeats, bar_lines(changes, 12)) < 0.001

    project = ElementTree.fromstring(zipfile.ZipFile(dawproject).read("project.xml"))
    assert [dawproject.parent / file.get("path") for file in project.iter("File")] == audio
    (start,) = {float(clip.get("time")) for clip in project.iter("Clip")}
    changes = [(int(point.get("time")), float(point.get("value")), None) for point in project.iter("RealPoint")]
    changes += [(int(at.get("time")), None, int(at.get("numerator"))) for at in project.iter("TimeSignaturePoint")]
    assert worst_miss(start + downbeats, bar_lines(changes, 12)) < 0.001
    (marker,) = project.iter("Marker")
    assert (marker.get("name"), float(marker.get("time"))) == (SECTION, pytest.approx(start + section, abs=0.001))


def test_a_steady_song_gets_one_tempo_and_starts_later_in_its_first_bar(tmp_path):
    beats = [0.3 + 0.5 * beat for beat in range(7)]
    write_project(tmp_path, {"bpm": 120, "meter": 4, "steady": True, "beats": beats, "downbeats": [0, 4]}, 4)
    text = export(tmp_path, "--daw", "reaper")["outputs"][-1].read_text()
    assert re.search(r"TEMPO 120\.0+ 4 4", text)
    assert re.search(r"POSITION 1\.70+\n", text)
    assert "TEMPOENVEX" not in text


def test_sessions_are_skipped_completed_and_kept_like_any_output(tmp_path):
    write_project(tmp_path, drifting_grid(0.3, 4), 4)
    options = ("--two-stems", "vocals", "--daw", "midi,reaper,dawproject")
    outputs = export(tmp_path, *options)["outputs"]
    written = [path.read_bytes() for path in outputs]
    assert export(tmp_path, *options)["event"] == "skipped"
    for path in outputs[2:]:
        path.unlink()
    assert export(tmp_path, *options)["outputs"] == outputs
    assert [path.read_bytes() for path in outputs] == written

    outputs[3].write_text("<REAPER_PROJECT a day's work")
    assert export(tmp_path, *options)["outputs"][3].parent.name == "song (2)"
    assert outputs[3].read_text().endswith("work")


@pytest.mark.parametrize("target", [-23, -9])
def test_ffmpeg_finds_the_loudness_that_was_asked_for(tmp_path, target):
    write_project(tmp_path, drifting_grid(0.3, 4), 4)
    (mix,) = export(tmp_path, "--loudness", target)["outputs"]
    meter = ["ffmpeg", "-nostdin", "-i", mix, "-af", "ebur128", "-f", "null", "-"]
    report = subprocess.run(meter, capture_output=True, text=True, check=True).stderr
    assert float(re.findall(r"I: +(\S+) LUFS", report)[-1]) == pytest.approx(target, abs=0.101)
