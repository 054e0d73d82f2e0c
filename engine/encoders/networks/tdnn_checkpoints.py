"""SpeechBrain's checkpoints, as weights for tdnn.py. Its loader would run Python named in YAML."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
from speechbrain.lobes.models.Xvector import Xvector
from speechbrain.processing.features import Filterbank
from speechbrain.utils.importutils import LazyModule

from engine.encoders.networks.tdnn import FFT, Weights

# SpeechBrain leaves stand-ins for its old module names, which raise at any attribute. They would
# break every library that looks through the loaded modules, as pickle does.
for _name in [name for name, module in sys.modules.items() if issubclass(type(module), LazyModule)]:
    del sys.modules[_name]

_WRAPPERS = re.compile(r"(\.conv|\.norm|\.w)+$")


def ecapa(checkpoint: Path) -> Weights:
    network = ECAPA_TDNN(
        80,
        channels=[1024, 1024, 1024, 1024, 3072],
        kernel_sizes=[5, 3, 3, 3, 1],
        dilations=[1, 2, 3, 4, 1],
        attention_channels=128,
        lin_neurons=192,
    )
    return _weights(network, 80, checkpoint)


def xvector(checkpoint: Path) -> Weights:
    network = Xvector(
        in_channels=24,
        tdnn_channels=[512, 512, 512, 512, 1500],
        tdnn_kernel_sizes=[5, 3, 3, 1, 1],
        tdnn_dilations=[1, 2, 3, 1, 1],
        lin_neurons=512,
    )
    return _weights(network, 24, checkpoint)


def _weights(network: torch.nn.Module, mels: int, checkpoint: Path) -> Weights:
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    network.load_state_dict(state, strict=True)
    weights = {
        "window": torch.hamming_window(FFT),
        "filters": Filterbank(n_mels=mels, log_mel=False)(torch.eye(FFT // 2 + 1)[None])[0],
    }
    for path, module in network.named_modules():
        layer = _WRAPPERS.sub("", path).replace(".", "_")
        weights |= {f"{layer}_{name}": tensor for name, tensor in _tensors(module)}
    return {name: tensor.detach().contiguous().numpy() for name, tensor in weights.items()}


def _tensors(module: torch.nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    """A weight is (outputs, taps, inputs), and a norm is a scale and a shift."""
    state = module.state_dict()
    if isinstance(module, torch.nn.Conv1d | torch.nn.Linear):
        yield "weight", torch.atleast_3d(state["weight"]).mT
        yield "bias", state["bias"]
    elif isinstance(module, torch.nn.BatchNorm1d):
        scale = state["weight"] / (state["running_var"] + module.eps).sqrt()
        yield "scale", scale
        yield "shift", state["bias"] - scale * state["running_mean"]
