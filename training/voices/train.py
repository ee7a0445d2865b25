"""Trains the voice encoder to tell voices apart, on a GPU if there is one. Run the same command again to resume."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.errors import run_command
from training.optimisers import optimisers_for, set_rate
from training.pools import DEFAULT_DATA
from training.schedule import rate_factor
from training.voices.corpus import load_corpus
from training.voices.examples import Examples
from training.voices.model import Encoder, save

BATCH = 48
LENGTHS = (96, 128, 128, 160)  # frames, in turn
PEAK_RATE = 5e-3
PROTOTYPE_RATE = 10  # times the network's, since each voice turns up so seldom
MARGIN = 0.15
SHARPNESS = 24


class Learner(nn.Module):
    """The encoder, a prototype of each training voice, and how far the run has come."""

    minutes: Tensor
    steps: Tensor

    def __init__(self, voices: int) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.prototypes = nn.Parameter(0.3 * torch.randn(voices, self.encoder.project.out_features))
        self.register_buffer("minutes", torch.tensor(0, dtype=torch.float64))
        self.register_buffer("steps", torch.tensor(0))

    def forward(self, inputs: Tensor, voices: Tensor, margin: float) -> Tensor:
        """The additive-margin softmax loss (Wang et al., 2018)."""
        cosines = functional.normalize(self.encoder(inputs)) @ functional.normalize(self.prototypes).T
        handicap = margin * functional.one_hot(voices, len(self.prototypes))
        return functional.cross_entropy(SHARPNESS * (cosines - handicap), voices)


def train(run: Path, data: Path, minutes: float) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    clock = time.process_time if device.type == "cpu" else time.monotonic
    corpus = load_corpus(data)
    learner = Learner(len(corpus.ends)).to(device)
    for_prototypes = torch.optim.Adam([learner.prototypes], torch.zeros((), device=device), fused=True)
    optimisers = [*optimisers_for(learner.encoder), for_prototypes]
    parts: list[nn.Module | torch.optim.Optimizer] = [learner, *optimisers]
    if (checkpoint := run / "checkpoint.pt").exists():
        for part, state in zip(parts, torch.load(checkpoint, device), strict=True):
            part.load_state_dict(state)
    examples, losses = Examples(corpus, int(learner.steps)), []
    while (used := float(learner.minutes)) < minutes:
        started, step = clock(), int(learner.steps.add_(1))
        batch = (tensor.to(device) for tensor in examples.batch(BATCH, LENGTHS[step % len(LENGTHS)]))
        loss = learner(*batch, MARGIN * min(3 * used / minutes, 1))
        learner.zero_grad()
        loss.backward()
        for optimiser, scale in zip(optimisers, (1, 1, PROTOTYPE_RATE), strict=True):
            set_rate(optimiser, scale * PEAK_RATE * rate_factor(step, used / minutes))
            optimiser.step()
        losses.append(loss.item())
        now = float(learner.minutes.add_((clock() - started) / 60))
        if int(now) > int(used) or now >= minutes:
            print(f"{now:.1f} min, step {step}, loss {sum(losses) / len(losses):.3f}", flush=True)
            losses.clear()
            save(learner.encoder, run / "encoder.safetensors")
            torch.save([part.state_dict() for part in parts], partial := checkpoint.with_suffix(".part"))
            partial.replace(checkpoint)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.voices.train", description=__doc__)
    add = parser.add_argument
    add("run", type=Path, help="folder for the checkpoint and encoder.safetensors")
    add("--data", type=Path, default=DEFAULT_DATA, help="the folder that training.prepare filled")
    add("--minutes", type=float, default=40, help="budget: CPU time, or elapsed time on a GPU (default: %(default)s)")
    options = parser.parse_args(arguments)
    if not options.minutes > 0:
        parser.error("--minutes must be above 0")
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    options.run.mkdir(parents=True, exist_ok=True)
    train(options.run, options.data, options.minutes)


if __name__ == "__main__":
    run_command(main)
