"""The catalogue's default model."""

from functools import partial

import msst_files
from driver import Case

STEMS = ["drums", "bass", "other", "vocals"]
CHUNK = 485100


def build():
    from msst.models.scnet import SCNet

    return SCNet(sources=STEMS)


CASES = [
    Case(
        name="scnet-small",
        parameters=10_578_768,
        chunk=CHUNK,
        stems=STEMS,
        build=build,
        save=partial(msst_files.save, msst_files.config_of({"sources": STEMS}, CHUNK, STEMS)),
        forward=lambda network, mix: network(mix[None])[0],
    )
]
