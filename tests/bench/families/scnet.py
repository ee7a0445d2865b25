"""The catalogue's SCNets."""

from functools import partial

import msst_files
from driver import Case

STEMS = ["drums", "bass", "other", "vocals"]
CHUNK = 485100
LARGE = {"dims": [4, 64, 128, 256], "band_SR": [0.225, 0.372, 0.403]}
XL = LARGE | {"band_SR": [0.23, 0.37, 0.4], "band_stride": [1, 4, 4], "band_kernel": [3, 4, 4]}
XL |= {"conv_depths": [3, 3, 3], "num_dplayer": 8}


def build(settings, masked):
    from msst.models.scnet import scnet, scnet_masked

    return (scnet_masked if masked else scnet).SCNet(**settings)


def forward(normalised, network, mix):
    mean, deviation = (mix.mean(), mix.mean(0).std(correction=0)) if normalised else (0, 1)
    return network(((mix - mean) / deviation)[None])[0] * deviation + mean


def case(name, parameters, sizes, *, normalised=False, masked=False):
    settings = {"sources": STEMS} | sizes
    config = msst_files.config_of(settings, CHUNK, STEMS)
    config["inference"]["normalize"] = normalised
    return Case(
        name=name,
        parameters=parameters,
        chunk=CHUNK,
        stems=STEMS,
        build=partial(build, settings, masked),
        save=partial(msst_files.save, config),
        forward=partial(forward, normalised),
        short_chunk=CHUNK // 11,
    )


CASES = [
    case("scnet-small", 10_578_768, {}, normalised=True),
    case("scnet-large", 42_181_232, LARGE, normalised=True),
    case("scnet-xl-ihf", 53_466_800, XL),
    case("scnet-masked-small", 10_597_284, {}, masked=True),
    case("scnet-masked-xl-ihf", 53_485_316, XL, masked=True),
]
