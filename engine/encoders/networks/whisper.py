"""The first blocks of Whisper's encoder, from samples to their hidden states.

Attribute names follow the published weights. Unlike the original it takes any length, and
padding has no effect on the result.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.encoders.networks.architectures import WhisperShape
from engine.encoders.networks.attention import Attention
from engine.encoders.networks.tensors import load_part
from engine.encoders.networks.whisper_spectra import LogMel

_FAR_BELOW = 1e4


class Block(nn.Module):
    def __init__(self, shape: WhisperShape) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(shape.width)
        self.self_attn = Attention(shape.width, shape.encoder_attention_heads, key_bias=False)
        self.final_layer_norm = nn.LayerNorm(shape.width)
        self.fc1 = nn.Linear(shape.width, shape.encoder_ffn_dim)
        self.fc2 = nn.Linear(shape.encoder_ffn_dim, shape.width)

    def forward(self, states: Tensor, padding: Tensor | None, only: Tensor | None) -> Tensor:
        """Every frame is attended to, but with `only`, just those where it is 1 are finished."""
        states = states + self.self_attn(self.self_attn_layer_norm(states), padding)
        if only is None:
            return self._fed_forward(states)
        frames, chosen = states.flatten(0, 1), only.flatten().nonzero()[:, 0]
        finished = self._fed_forward(frames.index_select(0, chosen))
        return frames.index_put([chosen], finished).view_as(states)

    def _fed_forward(self, states: Tensor) -> Tensor:
        return states + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(states))))


class ShortWhisper(nn.Module):
    def __init__(self, shape: WhisperShape, depth: int) -> None:
        super().__init__()
        self.log_mel = LogMel(shape.num_mel_bins)
        self.conv1 = nn.Conv1d(shape.num_mel_bins, shape.width, 3, padding=1)
        self.conv2 = nn.Conv1d(shape.width, shape.width, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(shape.max_source_positions, shape.width)
        self.layers = nn.ModuleList(Block(shape) for _ in range(depth))
        self.layer_norm = nn.LayerNorm(shape.width) if depth == shape.blocks else nn.Identity()

    def forward(self, samples: Tensor, present: Tensor, wanted: Tensor) -> Tensor:
        """(clips, time, layers, width).

        For each 20 ms, `present` is 0 if it is padding, and `wanted` is 0 if it will not be read.
        A graph's clips are never padded, and a GPU would have to stop to count the wanted frames.
        """
        mels = padding = only = None
        if torch.compiler.is_exporting():
            only = wanted
        else:
            mels = torch.stack([present, present], dim=2).flatten(1).unsqueeze(2)
            padding = ((present - 1) * _FAR_BELOW)[:, None, None, :]
        states = functional.gelu(_convolved(self.log_mel(samples, mels), self.conv1))
        states = states if mels is None else states * mels
        states = functional.gelu(_convolved(states, self.conv2))
        layers = [states + self.embed_positions.weight[: states.shape[1]]]
        for block in self.layers:
            layers.append(block(layers[-1], padding, only if block is self.layers[-1] else None))
        return torch.stack([*layers[:-1], self.layer_norm(layers[-1])], dim=2)


def _convolved(states: Tensor, conv: nn.Conv1d) -> Tensor:
    """Of (clips, time, channels). As one product it is faster, and nothing is transposed."""
    padded, (stride,) = functional.pad(states, (0, 0, 1, 1)), conv.stride
    taps = [padded[:, :-2:stride], padded[:, 1:-1:stride], padded[:, 2::stride]]
    return functional.linear(torch.cat(taps, dim=2), conv.weight.mT.flatten(1), conv.bias)


def load_network(weights: Path, shape: WhisperShape, depth: int) -> nn.Module:
    return load_part(lambda: ShortWhisper(shape, depth), weights, landmark="conv1.weight")
