import os
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch

from training.audio import RATE

torch.set_num_threads(1)
os.environ["TORCHDYNAMO_DISABLE"] = "1"  # compiling would take longer than all the tests
if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture
def builtin_weights():
    return Path(__file__).parents[2] / "resources/models/builtin.safetensors"


@pytest.fixture
def songs(tmp_path):
    """A folder with one song that has no singer: noise bursts, a low tone and a chord."""
    seconds = np.arange(5 * RATE) / RATE
    stems = {
        "drums": np.random.default_rng(0).normal(0, 0.2, len(seconds)) * np.exp(-30 * (seconds % 0.5)),
        "bass": 0.1 * np.sin(2 * np.pi * 55 * seconds),
        "other": sum(0.04 * np.sin(2 * np.pi * hertz * seconds) for hertz in (440, 554, 659)),
    }
    folder = tmp_path / "songs" / "instrumental"
    folder.mkdir(parents=True)
    for name, audio in stems.items():
        soundfile.write(folder / f"{name}.wav", audio, RATE)
    return folder.parent
