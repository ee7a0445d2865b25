"""The catalogue's default model."""

from functools import partial

import msst_files
from driver import Case

STEMS = ["drums", "bass", "other", "vocals"]
CHUNK = 485100
CONFIG = msst_files.config_of({"sources": STEMS}, CHUNK, STEMS)
CONFIG["inference"]["normalize"] = True


def build():
    from msst.models.scnet import SCNet

    return SCNet(sources=STEMS)


def forward(network, mix):
    mean, deviation = mix.mean(), mix.mean(0).std(correction=0)
    return network(((mix - mean) / deviation)[None])[0] * deviation + mean


CASES = [
    Case(
        name="scnet-small",
        parameters=10_578_768,
        chunk=CHUNK,
        stems=STEMS,
        build=build,
        save=partial(msst_files.save, CONFIG),
        forward=forward,
    )
]
