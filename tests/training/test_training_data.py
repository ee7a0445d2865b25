import subprocess

import numpy as np
import pytest
import torch

from training import beats, grains, low_voices, pack, parts, sampler, singing, sources, studio
from training.audio import RATE
from training.band import HIGHEST_SHIFT, POOL_WEIGHTS, Passage, played_at_speed
from training.charts import CHARTS, MAJOR, chart_for
from training.dice import Dice
from training.errors import InputError
from training.mixer import OTHER, VOCALS, Mixer
from training.multitracks import find_songs, read_song
from training.notes import Note
from training.pools import CLIP, load_pool, pool_path, save_pool

CPU = torch.device("cpu")


def tone(hertz, samples=CLIP, harmonics=(1,)):
    turns = 2 * np.pi * hertz * np.arange(samples) / RATE
    return sum(np.sin(number * turns) / number for number in harmonics)


def loudest_hertz(audio):
    return np.abs(np.fft.rfft(audio)).argmax() * RATE / len(audio)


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
    audio = sampler.play([Note(0, 1, 52, 100)], {45: [tone(110)]}, np.random.default_rng(0))
    assert loudest_hertz(audio[0, :RATE]) == pytest.approx(164.8, abs=2)


@pytest.mark.parametrize("note", [28, 45, 69, 96])
def test_a_note_is_heard_without_its_fundamental(note):
    assert sampler.heard_pitch(tone(singing.hertz_of(note), RATE, (2, 3, 4))) == note


def test_noise_has_no_pitch():
    assert sampler.heard_pitch(np.random.default_rng(0).standard_normal(RATE)) is None


def test_respaced_pulses_sing_the_note():
    spoken = tone(120, RATE, range(1, 30))
    voice = singing.analyse(spoken, RATE)
    position, notes = np.linspace(20, 80, singing.FRAMES), np.full(singing.FRAMES, 57.0)
    sung = grains.respaced(spoken, grains.pulses(spoken, voice), voice, position, notes, np.random.default_rng(0))
    assert sampler.heard_pitch(sung) == 57


def test_only_low_speakers_sing_the_low_parts(tmp_path, monkeypatch):
    speakers = [(tone(hertz, RATE, range(1, 30)) * np.hanning(RATE), RATE) for hertz in (220, 90, 100, 110)]
    monkeypatch.setattr(low_voices, "clean_speakers", lambda _: speakers)
    clips = list(low_voices.low_singing(tmp_path))
    assert [clip.shape for clip in clips] == [(1, CLIP)] * 6
    voices = [singing.analyse(clip[0], RATE) for clip in clips]
    assert 44 < np.mean([np.median(voice.pitch[voice.voiced]) for voice in voices]) < 60  # one tune may lie higher


@pytest.mark.parametrize("semitones", [-4, HIGHEST_SHIFT])
def test_a_passage_changes_speed_without_running_off_its_clip(semitones):
    clip = torch.from_numpy((20000 * tone(441.3)).astype(np.int16))[None]
    audio = played_at_speed([clip], [Passage(0, semitones, 1)], Dice(0, CPU))[0, 0].numpy()
    assert loudest_hertz(audio) == pytest.approx(441.3 * 2 ** (semitones / 12), abs=0.3)
    assert np.abs(np.diff(audio, 2)).max() < 0.01  # a jump to the clip's other end would be a click


def test_every_effect_changes_a_sound_and_leaves_silence_finite():
    chains = [*studio.PLAYER_EFFECTS.values(), *studio.STEM_EFFECTS.values()]
    dice = Dice(0, CPU)
    sound = studio.levelled(dice.noise(1, 2, 2**15) * torch.linspace(1, 0, 2**15))
    for effect in dict.fromkeys(effect for chain in chains for effect, _ in chain):
        changed, silent = studio.treated(torch.cat([sound, 0 * sound]), ((effect, 1),), dice)
        assert changed.std() == pytest.approx(1, abs=0.05), effect
        assert (changed - sound).std() > 0.002, effect
        assert silent.isfinite().all(), effect


def test_packed_pools_come_back_in_order_and_in_time(tmp_path, monkeypatch):
    monkeypatch.setattr(pack, "PART_CLIPS", 2)
    save_pool(tmp_path / "pools/tones.npy", [np.stack([tone(hertz), tone(hertz * 1.5)]) for hertz in (200, 300, 400)])
    pack.main([str(tmp_path / "packed"), "--data", str(tmp_path)])
    pack.main([str(tmp_path / "packed"), "--unpack", "--data", str(tmp_path / "elsewhere")])
    before, after = (load_pool(folder / "pools/tones.npy") for folder in (tmp_path, tmp_path / "elsewhere"))
    assert (after / pack.HEADROOM - before).std() < 0.1 * before.std()


def test_silent_clips_keep_their_place_in_a_pool(tmp_path):
    save_pool(tmp_path / "pool.npy", [np.zeros((1, 4)), np.full((1, 4), 0.25)])
    assert load_pool(tmp_path / "pool.npy")[:, 0, 0].tolist() == [0, 32767]


def test_the_stems_of_a_mixture_add_up_to_it(tmp_path):
    rng = np.random.default_rng(0)
    for weights in POOL_WEIGHTS.values():
        for name in weights:
            save_pool(pool_path(tmp_path, name), [rng.standard_normal((1, CLIP))])
    mixer = Mixer(tmp_path, None, 0, 2, Dice(0, CPU))
    batch = mixer.batch()
    assert batch.inputs.isfinite().all()
    assert torch.allclose(batch.low_stems.sum(1), batch.low_mixture, atol=1e-2)
    backed = mixer.spectra[torch.from_numpy(mixer.whole_backing)]
    assert backed.flatten(2).any(2).nonzero()[:, 1].unique().tolist() == [OTHER, VOCALS]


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
        Mixer(tmp_path, None, 0, 1, Dice(0, CPU))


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
