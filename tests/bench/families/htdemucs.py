"""HTDemucs, from the package `demucs`."""

import json
from fractions import Fraction

import torch
from driver import Case

FOUR = ["drums", "bass", "other", "vocals"]
CHUNK = 343980


def build(keywords):
    """A new network's layer scales are near zero, which would hide its transformer and its residual layers."""
    from demucs.htdemucs import HTDemucs

    network = HTDemucs(**keywords)
    for name, tensor in network.state_dict().items():
        if name.endswith(".scale"):
            tensor.uniform_(0.2, 0.6)
        tensor.copy_(tensor.half())  # as its files hold it
    return network


def save_th(network, folder):
    from demucs.states import serialize_model
    from omegaconf import OmegaConf

    torch.save(serialize_model(network, OmegaConf.create({})), folder / "model.th")
    return [str(folder / "model.th")]


def save_safetensors(network, folder):
    from safetensors.torch import save_file

    def as_json(fraction):
        return {"_type": "fraction", "numerator": fraction.numerator, "denominator": fraction.denominator}

    keywords = json.dumps(network._init_args_kwargs[1], default=as_json)
    metadata = {"klass": "demucs.htdemucs.HTDemucs", "args": "[]", "kwargs": keywords}
    state = {name: tensor.half() for name, tensor in network.state_dict().items()}
    save_file(state, folder / "model.safetensors", metadata)
    return [str(folder / "model.safetensors")]


def separate(network, mix, split):
    """What `demucs --shifts 0` does between reading the song and writing its stems."""
    from demucs.apply import apply_model

    mean, deviation = mix.mean(0).mean(), mix.mean(0).std() + 1e-8
    return apply_model(network, ((mix - mean) / deviation)[None], shifts=0, split=split)[0] * deviation + mean


def case(name, parameters, stems, bottom_channels, save):
    keywords = {"sources": stems, "segment": Fraction(39, 5), "dconv_mode": 3, "bottom_channels": bottom_channels}
    return Case(
        name=name,
        parameters=parameters,
        chunk=CHUNK,
        stems=stems,
        build=lambda: build(keywords),
        save=save,
        forward=lambda network, mix: separate(network, mix, split=False),
        whole=lambda network, mix: separate(network, mix, split=True),
        memory_mb=700,
    )


CASES = [
    case("htdemucs", 41_984_456, FOUR, 512, save_th),
    case("htdemucs_6s", 27_414_996, [*FOUR, "guitar", "piano"], 0, save_safetensors),
]
