"""MDX23C, from the package `msst`."""

from functools import partial

import msst_files
from driver import Case

KIT = ["kick", "snare", "toms", "hh", "ride", "crash"]
CHUNK = 130560
MODEL = {
    "act": "gelu",
    "norm": "InstanceNorm",
    "num_subbands": 4,
    "num_scales": 5,
    "scale": [2, 2],
    "num_blocks_per_scale": 2,
    "num_channels": 128,
    "growth": 128,
    "bottleneck_factor": 4,
}
CONFIG = msst_files.config_of(MODEL, CHUNK, KIT, passes=4)
CONFIG["audio"] |= {"n_fft": 2048, "hop_length": 512, "dim_f": 1024}


def build():
    from ml_collections import ConfigDict
    from msst.models.mdx23c_tfc_tdf_v3 import TFC_TDF_net

    return TFC_TDF_net(ConfigDict(CONFIG))


CASES = [
    Case(
        name="drumsep",
        parameters=109_378_624,
        chunk=CHUNK,
        stems=KIT,
        build=build,
        save=lambda network, folder: msst_files.save(CONFIG, network, folder),
        forward=lambda network, mix: network(mix[None])[0],
        whole=partial(msst_files.demix, CONFIG),
        bound_db=85,  # with random weights, even PyTorch's two kinds of convolution agree to only 95
    )
]
