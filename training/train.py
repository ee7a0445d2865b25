"""Trains the separation model, on a GPU if there is one. Run the same command again to resume."""

import argparse
import math
import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import torch

from training.audio import STEMS
from training.dice import Dice
from training.errors import InputError, run_command
from training.mixer import Mixer
from training.model import Config, Separator, load, save
from training.multitracks import multitrack_clips
from training.pools import DEFAULT_DATA, Pool, load_pool, pool_path, save_pool
from training.schedule import advance
from training.trainer import Trainer


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training.train", description=__doc__)
    add = parser.add_argument
    add("run", type=Path, help="folder for the checkpoint and model.safetensors")
    add("--data", type=Path, default=DEFAULT_DATA, help="the folder that training.prepare filled")
    add("--minutes", type=float, default=65, help="budget: CPU time, or elapsed time on a GPU (default: %(default)s)")
    add("--until", type=datetime.fromisoformat, help="shorten the schedule to end by this ISO 8601 date and time")
    add("--start", type=Path, help="weights to start from, in place of random ones")
    add("--multitracks", type=Path, help="your own songs: .stem.mp4 files, or a folder of stems for each")
    add("--own-share", type=float, default=0.5, help="share of the examples made from them (default: %(default)s)")
    add("--widths", type=int, nargs=3, help="channels at the three resolutions (default: 16 32 64)")
    add("--blocks", type=int, help="dual-path LSTM blocks (default: 3)")
    add("--low-blocks", type=int, help="further blocks, for the rows under 1,378 Hz (default: 1)")
    add("--forward-only", action="store_true", help="leave out the backward LSTMs")
    add("--rate", type=float, default=4e-3, help="peak learning rate (default: %(default)s)")
    add("--batch", type=int, default=64 if torch.cuda.is_available() else 2, help="examples (default: %(default)s)")
    add("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if not (options.minutes > 0 and options.rate > 0 and options.batch > 0):
        parser.error("--minutes, --rate and --batch must be above 0")
    if not 0 <= options.own_share <= 1:
        parser.error("--own-share must be from 0 to 1")
    if options.seed < 0:
        parser.error("--seed must not be negative")
    given = {
        "widths": options.widths and tuple(options.widths),
        "blocks": options.blocks,
        "low_blocks": options.low_blocks,
    }
    shape = {name: value for name, value in given.items() if value is not None}
    if options.start and (shape or options.forward_only):
        parser.error("--start fixes the network's shape, so no option for the shape can go with it")
    try:
        options.config = Config(**shape, backward=not options.forward_only)
    except ValueError as error:
        parser.error(str(error))
    return options


def own_clips(multitracks: Path | None, run: Path) -> Pool | None:
    """Cuts the user's songs on the first call of a run, and keeps the clips with the run."""
    if multitracks is None:
        return None
    path = pool_path(run, "multitracks")
    if not path.exists():
        print(f"{multitracks}: {save_pool(path, multitrack_clips(multitracks))} clips", flush=True)
    return load_pool(path)


def train(trainer: Trainer, mixer: Mixer, deadline: float, options: argparse.Namespace) -> None:
    budget_clock = time.process_time if trainer.device.type == "cpu" else time.monotonic
    sdrs = []
    while trainer.progress < 1:
        budget_before, time_before, minute = budget_clock(), time.time(), int(trainer.minutes)
        sdrs.append(trainer.step(mixer.batch(), options.rate))
        used, now = (budget_clock() - budget_before) / 60, time.time()
        trainer.minutes += used
        trainer.progress = advance(trainer.progress, used / options.minutes, now - time_before, deadline - now)
        if int(trainer.minutes) > minute or trainer.progress == 1:
            if trainer.has_diverged():
                raise InputError(f"{options.run}: the weights are no longer finite; resume with a lower --rate")
            report = (f"{stem} {sdr:.2f}" for stem, sdr in zip(STEMS, torch.stack(sdrs).nanmean(0), strict=True))
            print(
                f"{trainer.progress:4.0%}, {trainer.minutes:.1f} min, step {trainer.steps}, SDR:",
                *report,
                flush=True,
            )
            sdrs.clear()
            save(trainer.average, options.run / "model.safetensors")
            trainer.save_checkpoint(options.run / "checkpoint.pt")


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse_arguments(arguments)
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if (checkpoint := options.run / "checkpoint.pt").exists():
        trainer = Trainer.from_checkpoint(checkpoint, device)
    else:
        trainer = Trainer(load(options.start) if options.start else Separator(options.config), device)
    if trainer.progress == 1:
        print(f"{options.run} is finished; to train further, give its model.safetensors to a new run as --start")
        return
    deadline = options.until.timestamp() if options.until else math.inf
    if deadline < time.time():
        raise InputError(f"--until {options.until}: that time has passed")
    options.run.mkdir(parents=True, exist_ok=True)
    own = own_clips(options.multitracks, options.run)
    mixer = Mixer(
        options.data / "pools", own, options.own_share, options.batch, Dice(options.seed + trainer.steps, device)
    )
    train(trainer, mixer, deadline, options)


if __name__ == "__main__":
    run_command(main)
