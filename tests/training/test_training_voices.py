"""The voice encoder's recipe against the engine, from a recording to its vector."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch

from training.fixtures.mel import reference_mel
from training.voices import corpus, mel, train
from training.voices.model import Encoder, save

PROGRAM = Path(os.environ.get("UNBRAID_BUILD") or Path(__file__).parents[2] / "build") / "bin/unbraid"


def babble(columns):
    """Noise whose level wanders, but never by so much that an end is trimmed."""
    rng, frames = np.random.default_rng(0), (columns - 1) * mel.HOP
    level = np.interp(np.arange(frames), np.linspace(0, frames, columns // 8), rng.uniform(0.02, 0.2, columns // 8))
    return (rng.normal(size=frames) * level).astype(np.float32)


def test_the_recipes_mel_is_torchaudios():
    audio = babble(100)
    ours = mel.network_input(mel.power_spectrum(audio) @ mel.FILTERS)
    assert np.abs(ours.T - reference_mel(torch.from_numpy(audio)).numpy()).max() < 1e-3


def test_training_moves_the_weights_and_resumes(tmp_path, monkeypatch):
    soundfile.write(tmp_path / "voice.wav", babble(400), mel.MEL_RATE)
    columns, _ = corpus.analyse([tmp_path / "voice.wav"])
    ends, music = len(columns[0]) * np.array([1, 2]), np.tile(columns[0], (3, 2, 1, 1))
    voices = corpus.Corpus(*(np.concatenate([c, c]) for c in columns), ends, np.array([50.0, np.nan]), music)
    monkeypatch.setattr(train, "load_corpus", lambda _: voices)
    monkeypatch.setattr(train, "BATCH", 4)
    states = [{"minutes": 0.0}]
    for _ in range(2):
        train.train(tmp_path, tmp_path, 1.001 * float(states[-1]["minutes"]) + 1e-9)
        states.append(torch.load(tmp_path / "checkpoint.pt")[0])
    assert [state["steps"] for state in states[1:]] == [1, 2]
    assert not torch.equal(states[1]["prototypes"], states[2]["prototypes"])


@pytest.mark.skipif(not PROGRAM.exists(), reason=f"needs {PROGRAM}")
@pytest.mark.parametrize("columns", [96, 2320])  # the engine takes the longer in three pieces
def test_the_engine_gives_the_vector_that_training_saw(tmp_path, monkeypatch, columns):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    torch.manual_seed(0)
    encoder, audio = Encoder(), babble(columns)
    with torch.no_grad():
        for _ in range(20):  # settles the batch norms
            encoder(torch.randn(4, 1, mel.BANDS, 80) * torch.rand(4, 1, 1, 1) + torch.rand(4, 1, 1, 1))
        expected = encoder.eval()(reference_mel(torch.from_numpy(audio))[None, None]).numpy()
    save(encoder, tmp_path / "encoder.safetensors")
    soundfile.write(tmp_path / "voice.wav", audio, mel.MEL_RATE, "FLOAT")
    options = ["--offline", "--no-separate", "-n", "encoder.safetensors", "-o", "voice.npy"]
    subprocess.run([PROGRAM, "style", "voice.wav", *options], cwd=tmp_path, check=True)
    actual = np.load(tmp_path / "voice.npy")
    assert (actual.shape, actual.dtype) == ((1, 256), np.float32)
    # The weights are saved in half precision.
    assert 10 * np.log10(np.square(expected).sum() / np.square(expected - actual).sum()) > 50
