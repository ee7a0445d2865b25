"""The catalogue's RoFormers, and two narrow ones with which many whole chunks take only seconds."""

from functools import partial

import msst_files
from driver import Case

USUAL = {"stereo": True, "time_transformer_depth": 1, "freq_transformer_depth": 1, "mask_estimator_depth": 2}
KIM = {"dim": 384, "depth": 6, "num_bands": 60, "stft_hop_length": 441}
ANVUEW = {"dim": 256, "depth": 12}
FOUR_STEMS = {"dim": 384, "depth": 8, "stft_hop_length": 441, "mlp_expansion_factor": 2}
NARROW = {"dim": 32, "depth": 1, "heads": 2, "dim_head": 16}
MEGA_STEMS = [f"stem{number}" for number in range(53)]


def build(settings, half):
    from msst.models.bs_roformer import BSRoformer, MelBandRoformer

    network = (MelBandRoformer if "num_bands" in settings else BSRoformer)(**settings)
    for name, tensor in network.named_parameters():
        if name.endswith("gamma"):
            tensor.data.uniform_(0.5, 1.5)
        if half:
            tensor.data.copy_(tensor.data.half())
    return network


def forward(taken, network, mix):
    return network(mix[None], active_stem_ids=taken).reshape(len(taken), 2, -1)


def case(name, parameters, sizes, chunk, instruments, *, target=None, passes=2, taken=None, half=False, **more):
    stems = [target] if target else instruments
    taken = taken or list(range(len(stems)))
    settings = USUAL | sizes | {"num_stems": len(stems)}
    config = msst_files.config_of(settings, chunk, instruments, target, passes)
    return Case(
        name=name,
        parameters=parameters,
        chunk=chunk,
        stems=[stems[number] for number in taken],
        build=partial(build, settings, half),
        save=partial(msst_files.save, config, half=half),
        forward=partial(forward, taken),
        whole=partial(msst_files.demix, config) if parameters is None else None,
        short_chunk=100 * settings.get("stft_hop_length", 512),
        **more,
    )


CASES = [
    case("kim", 228_202_852, KIM, 352800, ["vocals", "other"], target="vocals", memory_mb=2000),
    case("anvuew-ft1", 51_049_484, ANVUEW, 960000, ["vocals", "instrumental"], target="vocals", passes=4),
    case("anvuew-karaoke", 51_049_484, ANVUEW, 640000, ["vocals", "instrumental"], target="vocals", passes=4),
    case("anvuew-dereverb", 51_049_484, ANVUEW, 448000, ["noreverb", "reverb"], target="noreverb"),
    case("bs-4stem", 131_704_164, FOUR_STEMS, 485100, ["drums", "bass", "other", "vocals"]),
    case("mega-53", 681_662_892, ANVUEW | {"mlp_expansion_factor": 2}, 882000, MEGA_STEMS, taken=[20, 49], half=True),
    case("narrow-mel-band", None, KIM | NARROW, 88200, ["vocals", "other"], target="vocals"),
    case("narrow-band-split", None, NARROW, 60000, ["drums", "bass", "rest"], passes=4),
]
