import copy

import pytest
import torch

from training import loss, mixer, model
from training.cpu import filters, library, lstm, norm
from training.filters import TERMS, term_weights
from training.spectrum import BINS, ROWS, stft


@pytest.fixture(autouse=True)
def two_threads():
    assert library.library() is not None
    torch.manual_seed(0)
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(1)


def with_gradients(outputs, inputs):
    slopes = [torch.randn(output.shape, generator=torch.Generator().manual_seed(1)) for output in outputs]
    return [*outputs, *torch.autograd.grad(outputs, inputs, slopes)]


def assert_close(actual, expected, share):
    for ours, theirs in zip(actual, expected, strict=True):
        assert ours.shape == theirs.shape
        assert (ours.float() - theirs.float()).norm() <= share * theirs.float().norm()


@pytest.mark.parametrize("width", library.WIDTHS)
@pytest.mark.parametrize(("bidirectional", "reverse"), [(False, False), (False, True), (True, False)])
def test_the_lstm_gives_pytorchs_outputs_and_gradients(width, bidirectional, reverse):
    layer = torch.nn.LSTM(width, width, bidirectional=bidirectional)
    x = torch.randn(5, 6, 9, width, requires_grad=True)  # a tile and a part of one
    actual, expected = (
        with_gradients([run(layer, x, reverse)], [x, *layer.parameters()]) for run in (lstm.run_lstm, model.run_lstm)
    )
    assert_close(actual[:1], expected[:1], 1e-5)
    assert_close(actual[1:], expected[1:], 5e-3)  # the derivatives are kept as bfloat16


@pytest.mark.parametrize("width", library.WIDTHS)
def test_the_norm_gives_pytorchs_outputs_gradients_and_running_figures(width):
    theirs = torch.nn.BatchNorm2d(width)
    for parameter in theirs.parameters():
        torch.nn.init.normal_(parameter)
    ours = copy.deepcopy(theirs)
    x = (3 * torch.randn(2, width, 7, 100) + 2).requires_grad_()  # a block and a part of one
    actual = with_gradients([norm.norm_and_relu(ours, x)], [x, *ours.parameters()])
    expected = with_gradients([theirs(x).relu()], [x, *theirs.parameters()])
    assert_close([*actual, *ours.buffers()], [*expected, *theirs.buffers()], 1e-5)


def test_the_filters_give_the_plain_estimates_and_gradients():
    batch = loss.summarise(stft(torch.randn(2, 4, 2, 8000)), torch.tensor([False, False]))
    logits = torch.randn(*batch.inputs.shape[:2], ROWS, TERMS, 4, requires_grad=True)
    known = batch.low_mixture, batch.power, batch.cross
    for part in range(2):
        actual = with_gradients([filters.estimate(logits, *known)[part]], [logits])
        assert_close(actual, with_gradients([loss.estimate(term_weights(logits), *known)[part]], [logits]), 1e-5)


def test_the_mix_gives_the_plain_batch(monkeypatch):
    arguments = (
        stft(torch.randn(5, 4, 2, 8000) * torch.linspace(0.1, 1, 8000)),
        torch.randint(5, (3, 4)),
        torch.rand(3, 4, 2, BINS),
        torch.rand(3, 1, 1),
        torch.tensor([False, True, False]),
    )
    actual = mixer.mix_down(*arguments)
    monkeypatch.setattr(mixer, "serves", lambda _: False)
    assert_close(actual, mixer.mix_down(*arguments), 1e-5)


def test_without_a_compiler_it_says_so_and_leaves_the_work_to_pytorch(monkeypatch, capsys):
    monkeypatch.setenv("CXX", "no-such-compiler")
    monkeypatch.setattr(library, "library", library.library.__wrapped__)
    assert not library.serves(torch.zeros(1))
    assert "no-such-compiler could not build" in capsys.readouterr().err
