import pytest
import torch

from training.model import run_lstm

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@pytest.mark.parametrize(("bidirectional", "reverse"), [(False, False), (False, True), (True, False)])
def test_the_lstm_kernel_gives_pytorchs_outputs_and_gradients(bidirectional, reverse):
    kernel = pytest.importorskip("training.lstm_kernel", reason="needs Triton")
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(16, 16, bidirectional=bidirectional).to(DEVICE)
    x = torch.randn(3, 4, 7, 16, device=DEVICE, requires_grad=True)  # more sequences than one block holds
    slopes = torch.randn(3, 4, 7, 16 * (1 + bidirectional), device=DEVICE)
    outputs = [run(lstm, x, reverse) for run in (kernel.run_lstm, run_lstm)]
    results = [(output, *torch.autograd.grad(output, [x, *lstm.parameters()], slopes)) for output in outputs]
    for actual, expected in zip(*results, strict=True):
        assert (actual - expected).norm() < 3e-3 * expected.norm()  # the gates are kept in half precision
