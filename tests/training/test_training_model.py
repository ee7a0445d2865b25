import math

import pytest
import torch

from training import score, train
from training.errors import InputError
from training.loss import FLOOR, negative_snr
from training.mixer import Batch, summarise
from training.model import Config, Separator, load
from training.schedule import advance, rate_factor
from training.spectrum import FEATURES, ROW_WIDTHS, ROWS, stft
from training.trainer import Trainer

CPU = torch.device("cpu")
LOOK_AHEAD_FRAMES = 6


@pytest.fixture
def spectra():
    """[stem, channel, frame, bin]: noise, with each stem loud in a band of its own."""
    torch.manual_seed(0)
    spectra = stft(torch.randn(4, 2, 12000))
    for stem in range(4):
        spectra[stem, ..., 60 * stem : 60 * stem + 60] *= 30
    return spectra


@pytest.fixture
def batch(spectra):
    return Batch(*(tensor[None] for tensor in summarise(dict(enumerate(spectra)))))


def test_separated_stems_add_up_to_the_mixture(builtin_weights):
    mixture = torch.randn(2, 20000, generator=torch.Generator().manual_seed(0))
    assert score.sdr(mixture, score.separate(load(builtin_weights), mixture).sum(0)) > 30


def test_the_causal_network_looks_only_six_frames_ahead(builtin_weights):
    model, inputs = (
        load(builtin_weights),
        torch.randn(1, 24, ROWS, FEATURES, generator=torch.Generator().manual_seed(0)),
    )
    settled = 16 - LOOK_AHEAD_FRAMES
    whole, part = model(inputs, causal=True), model(inputs[:, :16], causal=True)
    assert torch.allclose(whole[:, :, :settled], part[:, :, :settled], atol=1e-4)
    assert not torch.allclose(whole[:, :, settled], part[:, :, settled], atol=1e-4)


def test_the_loss_equals_the_error_of_the_masked_spectrum(spectra, batch):
    masks, mixture = torch.randn(4, spectra.shape[2], ROWS).softmax(0), spectra.sum(0)
    estimates = masks.repeat_interleave(ROW_WIDTHS, -1)[:, None] * mixture
    error, energy = (x.abs().square().sum((1, 2, 3)) for x in (estimates - spectra, spectra))
    floor = FLOOR * mixture.abs().square().sum()
    expected = 10 * torch.log10((error + floor) / (energy + floor))
    assert torch.allclose(negative_snr(masks[None], batch)[0], expected, atol=1e-3)


def test_training_learns_and_a_checkpoint_continues_it_exactly(batch, tmp_path):
    trainer = Trainer(Separator(Config((8, 8, 8), 1)), CPU)
    snrs = [trainer.step(batch, 0.1).mean() for _ in range(15)]
    assert snrs[-1] > snrs[0] + 2
    trainer.save_checkpoint(tmp_path / "checkpoint.pt")
    resumed = Trainer.from_checkpoint(tmp_path / "checkpoint.pt", CPU)
    for _ in range(2):
        assert torch.equal(resumed.step(batch, 0.1), trainer.step(batch, 0.1))


def test_a_deadline_shortens_the_schedule():
    assert advance(0.5, 0.01, 1, math.inf) == pytest.approx(0.51)
    progress = 0
    for time_left in range(9, 4, -1):
        progress = advance(progress, 0.001, 1, time_left)
    assert progress == pytest.approx(0.5)
    assert rate_factor(1000, advance(progress, 0.001, 1, -1)) == 0


def test_training_on_own_songs_gives_weights_that_can_be_scored(songs, builtin_weights, tmp_path, capsys):
    run = tmp_path / "run"
    options = ["--start", builtin_weights, "--multitracks", songs, "--own-share", 1, "--minutes", 0.001, "--batch", 1]
    train.main([str(argument) for argument in (run, *options)])
    assert not torch.equal(load(run / "model.safetensors").position, load(builtin_weights).position)
    score.main([str(songs), str(run / "model.safetensors")])
    *_, song, median = capsys.readouterr().out.splitlines()
    assert "no singer" in song
    assert float(median.split()[1]) > 3  # the SDR of the drums


def test_other_files_are_refused_as_weights(tmp_path):
    (tmp_path / "notes.txt").write_text("not weights")
    with pytest.raises(InputError, match=r"notes\.txt: not weights"):
        load(tmp_path / "notes.txt")
