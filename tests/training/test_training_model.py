import math
from pathlib import Path

import numpy as np
import pytest
import torch

from training import score, train
from training.errors import InputError
from training.filters import TERMS, stem_spectra, term_weights
from training.loss import SPECTRUM_GAIN, errors, estimate, summarise
from training.model import Config, Separator, load
from training.schedule import advance, rate_factor
from training.soap import Soap
from training.spectrum import FEATURES, LINEAR_ROWS, ROWS, istft, stft
from training.trainer import CHECKPOINT_VERSION, Trainer

CPU = torch.device("cpu")
CHECKPOINTS = Path(__file__).parents[1] / "fixtures/training"
LOOK_AHEAD_FRAMES = 6


@pytest.fixture
def spectra():
    """[stem, channel, frame, bin, 2]: noise, with each stem loud in a band of its own."""
    torch.manual_seed(0)
    spectra = stft(torch.randn(4, 2, 12000))
    for stem in range(4):
        spectra[stem, ..., 60 * stem : 60 * stem + 60, :] *= 30
    return spectra


@pytest.fixture
def batch(spectra):
    return summarise(spectra[None], torch.tensor([False]))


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
    assert torch.allclose(whole[:, :settled], part[:, :settled], atol=1e-4)
    assert not torch.allclose(whole[:, settled], part[:, settled], atol=1e-4)


def random_weights(frames):
    return term_weights(torch.randn(1, frames, ROWS, TERMS, 4))


def test_any_filters_keep_the_sum_and_keep_mono_mono(spectra):
    mixture = spectra.sum(0)[None]
    mixture[:, 1] = 0
    stems = stem_spectra(random_weights(spectra.shape[2]), mixture)
    assert torch.allclose(stems.sum(1), mixture, atol=0.02)
    assert not stems[:, :, 1].any()


def test_the_loss_equals_the_error_of_the_filtered_spectrum(spectra, batch):
    weights = random_weights(spectra.shape[2])
    missed = stem_spectra(weights, spectra.sum(0)[None])[0] - spectra
    low = SPECTRUM_GAIN * istft(missed[..., :LINEAR_ROWS, :]).square().sum((1, 2))
    high = missed[..., LINEAR_ROWS:, :].square().sum((1, 2, 3, 4))
    actual = errors(*estimate(weights, batch.low_mixture, batch.power, batch.cross), batch)[0]
    assert torch.allclose(actual, torch.stack([low, high], 1), rtol=1e-3)


def test_the_lowest_bins_keep_their_energy_as_a_waveform():
    noise = torch.randn(20000, generator=torch.Generator().manual_seed(0))
    low = stft(torch.nn.functional.pad(noise, (4096, 4096)))[:, :LINEAR_ROWS]
    assert SPECTRUM_GAIN * istft(low).square().sum() == pytest.approx(float(low.square().sum()), rel=0.01)


def test_weights_with_plain_masks_still_give_the_stems_that_they_did():
    folder = Path(__file__).parents[1] / "fixtures/networks"
    mixture, expected = (torch.from_numpy(np.load(folder / name)) for name in ("input.npy", "masknet/expected.npy"))
    assert score.sdr(expected, score.separate(load(folder / "masknet/model.safetensors"), mixture).flatten(0, 1)) > 90


def test_training_learns_and_a_checkpoint_continues_it_exactly(batch, tmp_path):
    trainer = Trainer(Separator(Config((8, 8, 8), 1, 1)), CPU)
    snrs = [trainer.step(batch, 0.1).mean() for _ in range(15)]
    assert snrs[-1] > snrs[0] + 2
    trainer.save_checkpoint(tmp_path / "checkpoint.pt")
    resumed = Trainer.from_checkpoint(tmp_path / "checkpoint.pt", CPU)
    for _ in range(2):
        assert torch.equal(resumed.step(batch, 0.1), trainer.step(batch, 0.1))


@pytest.mark.parametrize("version", range(1, CHECKPOINT_VERSION + 1))
def test_a_checkpoint_of_each_version_resumes(batch, version):
    trainer = Trainer.from_checkpoint(CHECKPOINTS / f"version-{version}.pt", CPU)
    assert (trainer.steps, trainer.minutes, trainer.progress) == (3, 1.5, 0.25)
    snrs = [trainer.step(batch, 0.1).mean() for _ in range(15)]
    assert snrs[-1] > snrs[0] + 2


def test_a_checkpoint_of_a_later_version_is_refused(tmp_path):
    torch.save((*torch.load(CHECKPOINTS / "version-1.pt"), CHECKPOINT_VERSION + 1), tmp_path / "later.pt")
    with pytest.raises(InputError, match=r"later\.pt: a checkpoint of version 3"):
        Trainer.from_checkpoint(tmp_path / "later.pt", CPU)


def miss_after_soap(realigning):
    """On a badly scaled problem whose axes are turned."""
    torch.manual_seed(0)
    inputs, truth = torch.linalg.qr(torch.randn(8, 8)).Q * torch.logspace(0, -1.5, 8), torch.randn(6, 8) / 4
    weight = torch.nn.Parameter(torch.zeros(6, 8))
    soap = Soap([weight], torch.tensor(0.02))
    for step in range(1, 201):
        soap.zero_grad()
        ((weight - truth) @ inputs).square().sum().backward()
        soap.step()
        if realigning:
            soap.realign(step)
    return (weight - truth).norm()


def test_finding_the_axes_brings_soap_much_closer():
    assert miss_after_soap(realigning=True) < miss_after_soap(realigning=False) / 3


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
