"""The shallow convolutional vision transformer (CvT) of BYOL-S.

Attribute names, and the places in each sequence, follow the published checkpoint's keys.
"""

import pickle
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.encoders.networks.byols_shape import ByolsShape, Stage
from engine.errors import VoxlensError

_HEAD_WIDTH = 64
_FAULTS = (
    safetensors.SafetensorError, pickle.UnpicklingError, OSError, EOFError, RuntimeError, TypeError,
)  # fmt: skip


class ChannelNorm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.g = nn.Parameter(torch.ones(1, width, 1, 1))
        self.b = nn.Parameter(torch.zeros(1, width, 1, 1))

    def forward(self, states: Tensor) -> Tensor:
        # In half precision the squares would overflow, and the result be zeros.
        centred = states.float() - states.mean(1, keepdim=True)
        # The allowance is added to the deviation, where torch's own norm adds it to the variance.
        return centred / (centred.square().mean(1, keepdim=True).sqrt() + 1e-5) * self.g + self.b


class Net(nn.Module):
    def __init__(self, *steps: nn.Module) -> None:
        super().__init__()
        self.net = nn.Sequential(*steps)

    def forward(self, states: Tensor) -> Tensor:
        return self.net(states)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        inner = heads * _HEAD_WIDTH
        self.to_q = _projection(width, inner, stride=1)
        self.to_kv = _projection(width, 2 * inner, stride=2)
        self.to_out = nn.Sequential(nn.Conv2d(inner, width, 1))

    def forward(self, states: Tensor) -> Tensor:
        queries, keys, values = (
            part.flatten(2).unflatten(1, (-1, _HEAD_WIDTH)).mT.contiguous()
            for part in (self.to_q(states), *self.to_kv(states).chunk(2, dim=1))
        )
        mixed = functional.scaled_dot_product_attention(queries, keys, values)
        return self.to_out(mixed.mT.flatten(1, 2).unflatten(2, states.shape[2:]))


class Residual(nn.Module):
    def __init__(self, width: int, branch: nn.Module) -> None:
        super().__init__()
        self.norm, self.fn = ChannelNorm(width), branch

    def forward(self, states: Tensor) -> Tensor:
        return states + self.fn(self.norm(states))


class Chain(nn.Module):
    def __init__(self, *steps: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*steps)

    def forward(self, states: Tensor) -> Tensor:
        return self.layers(states)


class CvT(Chain):
    def __init__(self, shape: ByolsShape) -> None:
        widths = [1, *(stage.width for stage in shape.stages)]
        super().__init__(*map(_stage, widths, shape.stages))

    def forward(self, spectra: Tensor) -> Tensor:
        """From (clips, bands, time) to (clips, frames, width): a band's channels lie together."""
        return super().forward(spectra.unsqueeze(1)).permute(0, 3, 2, 1).flatten(2)


def load_network(weights: Path, shape: ByolsShape) -> CvT:
    """Strictly: the file must hold every tensor of the network, and no other."""
    with torch.device("meta"):
        network = CvT(shape)
    try:
        if weights.suffix == ".safetensors":
            state = safetensors.torch.load_file(weights)
        else:
            state = torch.load(weights, map_location="cpu", weights_only=True)
        network.load_state_dict(state, assign=True)
    except _FAULTS as error:
        raise VoxlensError(
            f"{weights}: These are not the tensors of a BYOL-S, or the file is damaged. "
            "Get or train it again."
        ) from error
    return network.float().eval().requires_grad_(False)


def _projection(width: int, outputs: int, stride: int) -> Net:
    return Net(
        nn.Conv2d(width, width, 3, stride, padding=1, groups=width, bias=False),
        nn.BatchNorm2d(width),
        nn.Conv2d(width, outputs, 1, bias=False),
    )


def _stage(inputs: int, stage: Stage) -> nn.Sequential:
    width, heads, kernel, stride = stage
    # The checkpoint's numbering leaves a place for a dropout that it never used.
    widening = nn.Conv2d(width, 4 * width, 1), nn.GELU(), nn.Identity()
    block = nn.Sequential(
        Residual(width, Attention(width, heads)),
        Residual(width, Net(*widening, nn.Conv2d(4 * width, width, 1))),
    )
    embedding = nn.Conv2d(inputs, width, kernel, stride, padding=kernel // 2)
    return nn.Sequential(embedding, ChannelNorm(width), Chain(block))
