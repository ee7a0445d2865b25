"""`unbraid analyse` on synthetic music whose beats, key and chords are known."""

import json
import re
import subprocess

import numpy as np
import pytest
import soundfile
from band import RATE, cadence, f_measure, note_of, play
from scipy.signal import lfilter

KEYS = [(tonic, mode) for mode in ("major", "minor") for tonic in range(12)]


def chord_at(found, seconds):
    name = next((span["chord"] for span in found["chords"] if span["start"] <= seconds < span["end"]), None)
    return name and note_of(name)


def test_cadences_out_of_tune_get_their_key_their_tuning_and_their_chords(analyse):
    cents = np.random.default_rng(0).permutation(np.linspace(-30, 30, len(KEYS)))
    songs = [cadence(key, detuning) for key, detuning in zip(KEYS, cents, strict=True)]
    results = analyse(*(song.audio for song in songs))
    assert [note_of(found["key"]) for found in results] == KEYS
    assert [found["tuning_cents"] for found in results] == pytest.approx(cents, abs=3)
    for song, found in zip(songs, results, strict=True):
        heard = [chord_at(found, (start + end) / 2) for start, end, _, _ in song.chords]
        assert heard == [(root, kind) for _, _, root, kind in song.chords], song.key


@pytest.mark.parametrize(
    ("style", "bpm", "meter"), [("rock", 76, 4), ("rock", 165, 4), ("house", 124, 4), ("waltz", 132, 3)]
)
def test_a_drifting_band_gets_its_beats_and_bars(analyse, style, bpm, meter):
    song = play(style, seed=1, bpm=bpm, drift=0.04)
    (found,) = analyse(song.audio)
    assert f_measure(found["beats"], song.beats) > 0.95
    assert f_measure(found["downbeats"], song.downbeats) > 0.9
    assert (found["meter"], found["steady"]) == (meter, False)


def test_a_band_on_a_click_gets_one_exact_tempo(analyse):
    song = play("pop", seed=2, bpm=104)
    (found,) = analyse(song.audio)
    assert (found["bpm"], found["steady"]) == (104, True)
    assert note_of(found["key"]) == song.key
    assert re.fullmatch(r"(1[0-2]|[1-9])[AB]", found["camelot"])


def test_a_bare_metronome_is_neither_halved_nor_doubled(analyse):
    tempi = [60, 90, 180, 200]
    time = np.arange(12 * RATE) / RATE
    clicks = (0.5 * np.sin(2000 * np.pi * time) * np.exp(-80 * ((time - 0.3) % (60 / bpm))) for bpm in tempi)
    assert [found["bpm"] for found in analyse(*clicks)] == tempi


def speech(seconds, random):
    """Syllables of uneven length, each a gliding pitch through two formants, with pauses between the phrases."""
    parts = []
    while sum(map(len, parts)) < seconds * RATE:
        frames = int(random.uniform(0.08, 0.35) * RATE)
        hertz = np.geomspace(*random.uniform(95, 170, 2), frames)
        sound = np.diff(np.floor(np.cumsum(hertz) / RATE), prepend=0)
        for formant in (random.uniform(300, 800), random.uniform(900, 2300)):
            sound = lfilter([1], [1, -2 * 0.99 * np.cos(2 * np.pi * formant / RATE), 0.99**2], sound)
        parts.append(0.3 * np.hanning(frames) * sound / np.abs(sound).max())
        if random.random() < 0.2:
            parts.append(np.zeros(int(random.uniform(0.1, 0.7) * RATE)))
    return np.concatenate(parts)


def test_speech_noise_and_silence_have_no_tempo_and_no_key(analyse):
    random = np.random.default_rng(3)
    for found in analyse(speech(20, random), random.normal(0, 0.1, 10 * RATE), np.zeros(5 * RATE)):
        assert [found[member] for member in ("bpm", "key", "camelot", "beats", "chords")] == [None, None, None, [], []]


def test_the_loudness_and_the_peak_are_those_of_ffmpeg(analyse, tmp_path):
    (found,) = analyse(np.stack([play("funk", seed, bpm=100, seconds=8).audio for seed in (4, 5)], axis=1))
    meter = "ebur128=peak=true:metadata=1,ametadata=print:file=-"
    readings = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", tmp_path / "0.wav", "-af", meter, "-f", "null", "-"], text=True
    )
    last = dict(re.findall(r"lavfi\.r128\.(\S+)=(\S+)", readings))
    assert found["lufs"] == pytest.approx(float(last["I"]), abs=0.1)
    assert found["true_peak"] == pytest.approx(
        20 * np.log10(max(float(last[f"true_peaks_ch{side}"]) for side in (0, 1))), abs=0.2
    )


def test_a_bad_file_is_named_and_the_rest_go_on(unbraid, tmp_path):
    (tmp_path / "bad.mp3").write_text("not audio")
    soundfile.write(tmp_path / "good.wav", cadence((0, "major")).audio, RATE)
    result = unbraid("analyse", "--json", tmp_path / "bad.mp3", tmp_path / "good.wav")
    events = {event["event"]: event for event in map(json.loads, result.stdout.splitlines())}
    assert result.returncode == 1
    assert events["failed"]["input"].endswith("bad.mp3")
    assert events["analysis"]["camelot"] == "8B"
