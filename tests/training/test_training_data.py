import subprocess

import numpy as np
import pytest
import torch

from training import beats, parts, sources, strings
from training.audio import RATE
from training.charts import CHARTS, MAJOR, chart_for
from training.errors import InputError
from training.mixer import POOL_WEIGHTS, Mixer
from training.multitracks import find_songs, read_song
from training.notes import Note
from training.pools import CLIP, load_pool, pool_path, save_pool


def test_takes_of_one_chart_share_its_tempo_and_key():
    rng = np.random.default_rng(0)
    for number in range(20):
        chart = chart_for(number)
        assert chart == chart_for(number + CHARTS)
        grid = np.array([chart.time(half / 2) for half in range(2 * chart.steps)])
        lead = parts.lead_line(chart, rng)
        notes = [*lead, *parts.bass_line(chart, rng), *beats.rock_beat(chart, rng)]
        assert np.median([np.abs(grid - note.start).min() for note in notes]) < 0.015
        assert {(note.pitch - chart.key) % 12 for note in lead} <= set(MAJOR)


def test_a_sample_is_retuned_to_the_note():
    sample_at_110_hz = np.sin(2 * np.pi * 110 * np.arange(3 * RATE) / RATE).astype(np.float32)
    audio = strings.play([Note(0, 1, 52, 100)], {45: [sample_at_110_hz]}, np.random.default_rng(0))
    assert np.abs(np.fft.rfft(audio[0, :RATE])).argmax() == pytest.approx(164.8, abs=2)


def test_silent_clips_keep_their_place_in_a_pool(tmp_path):
    save_pool(tmp_path / "pool.npy", [np.zeros((1, 4)), np.full((1, 4), 0.25)])
    assert load_pool(tmp_path / "pool.npy")[:, 0, 0].tolist() == [0, 32767]


def test_the_stems_of_a_mixture_add_up_to_it(tmp_path):
    rng = np.random.default_rng(0)
    for weights in POOL_WEIGHTS.values():
        for name in weights:
            save_pool(pool_path(tmp_path, name), [rng.standard_normal((1, CLIP))])
    batch = Mixer(tmp_path, None, 0, seed=0, cache_size=3).batch(8)
    assert batch.inputs.isfinite().all()
    assert torch.allclose(batch.cross.sum((1, 2)), batch.power.sum(1), rtol=1e-3)


def test_a_song_needs_neither_a_mixture_nor_every_stem(songs):
    (path,) = find_songs(songs)
    song = read_song(path)
    assert not song.stems[3].any()
    assert np.array_equal(song.mixture, song.stems.sum(0))


def test_bad_input_is_named(songs, tmp_path):
    (songs / "instrumental" / "vocals.wav").write_text("not audio")
    with pytest.raises(InputError, match=r"vocals\.wav: cannot be read"):
        read_song(songs / "instrumental")
    with pytest.raises(InputError, match="elsewhere: no such folder"):
        find_songs(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"played_drums\.npy: no such pool"):
        Mixer(tmp_path, None, 0, seed=0)


def test_cloning_takes_only_the_named_folders(tmp_path):
    origin, target = tmp_path / "origin", tmp_path / "target"
    for folder in (origin / "wanted", origin / "unwanted", target):
        folder.mkdir(parents=True)
    (origin / "wanted" / "a.wav").write_text("a")
    (origin / "unwanted" / "b.wav").write_text("b")
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add files"]):
        subprocess.run([*git, *command], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    sources.clone(origin.as_uri(), commit, ("wanted",), target)
    assert sorted(path.name for path in target.rglob("*")) == ["a.wav", "wanted"]
