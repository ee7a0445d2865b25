"""The files and the chunking of Music-Source-Separation-Training, whose package is `msst`."""

import numpy as np
import torch
import yaml


def config_of(model, chunk, instruments, target=None, passes=2):
    return {
        "audio": {"chunk_size": chunk, "sample_rate": 44100, "num_channels": 2},
        "model": model,
        "training": {"instruments": instruments, "target_instrument": target},
        # With a larger batch, its last chunks skip their fades.
        "inference": {"num_overlap": passes, "batch_size": 1},
    }


def save(config, network, folder, half=False):
    state = {name: tensor.half() if half else tensor for name, tensor in network.state_dict().items()}
    torch.save(state, folder / "model.ckpt")
    (folder / "config.yaml").write_text(yaml.dump(config))
    return [str(folder / "model.ckpt"), "--config", str(folder / "config.yaml")]


def demix(config, network, mix):
    from ml_collections import ConfigDict
    from msst.utils import model_utils

    stems = model_utils.demix(ConfigDict(config), network, mix.numpy(), torch.device("cpu"), "generic")
    return torch.from_numpy(np.stack(list(stems.values())))
