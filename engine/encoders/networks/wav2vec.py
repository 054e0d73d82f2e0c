"""The first blocks of a wav2vec2, HuBERT or WavLM, from samples to their hidden states.

Attribute names follow the published weights. Clips in a batch must have one length.
"""

import math
from collections import OrderedDict
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.encoders.networks.architectures import Wav2VecShape
from engine.encoders.networks.attention import Attention
from engine.encoders.networks.tensors import load_part


class Convolution(nn.Module):
    def __init__(self, shape: Wav2VecShape, index: int) -> None:
        super().__init__()
        before, after = (1, *shape.conv_dim)[index : index + 2]
        kernel, stride = shape.conv_kernel[index], shape.conv_stride[index]
        self.conv = nn.Conv1d(before, after, kernel, stride, bias=shape.conv_bias)
        self.layer_norm: nn.Module = nn.Identity()
        if shape.feat_extract_norm == "layer":
            self.layer_norm = nn.LayerNorm(after)
        elif index == 0:
            self.layer_norm = nn.GroupNorm(after, after)

    def forward(self, states: Tensor) -> Tensor:
        states = self.conv(states)
        if isinstance(self.layer_norm, nn.LayerNorm):
            return functional.gelu(self.layer_norm(states.mT).mT)
        return functional.gelu(self.layer_norm(states))


class NormedConvolution(nn.Module):
    """Its weight is stored as a direction and a length."""

    def __init__(self, width: int, kernel: int, groups: int) -> None:
        super().__init__()
        self.groups = groups
        self.weight_g = nn.Parameter(torch.empty(1, 1, kernel))
        self.weight_v = nn.Parameter(torch.empty(width, width // groups, kernel))
        self.bias = nn.Parameter(torch.empty(width))

    def plain(self) -> nn.Conv1d:
        width, _, kernel = self.weight_v.shape
        conv = nn.Conv1d(width, width, kernel, padding=kernel // 2, groups=self.groups)
        length = torch.linalg.vector_norm(self.weight_v.double(), dim=(0, 1), keepdim=True)
        conv.load_state_dict({"weight": self.weight_v * self.weight_g / length, "bias": self.bias})
        return conv


class Positions(nn.Module):
    def __init__(self, shape: Wav2VecShape) -> None:
        super().__init__()
        width, groups = shape.width, shape.num_conv_pos_embedding_groups
        kernel = shape.num_conv_pos_embeddings
        self.batch_norm = nn.BatchNorm1d(width) if shape.conv_pos_batch_norm else nn.Identity()
        self.conv: nn.Module = (
            nn.Conv1d(width, width, kernel, padding=kernel // 2, groups=groups)
            if shape.conv_pos_batch_norm
            else NormedConvolution(width, kernel, groups)
        )
        self.end = None if kernel % 2 else -1

    def forward(self, states: Tensor) -> Tensor:
        return states + functional.gelu(self.conv(self.batch_norm(states.mT))[..., : self.end]).mT


class GatedAttention(Attention):
    """WavLM's: each frame decides how much the distance to the others counts."""

    buckets: Tensor

    def __init__(self, shape: Wav2VecShape, first: bool) -> None:
        super().__init__(shape.width, shape.num_attention_heads)
        self.farthest = shape.max_bucket_distance
        self.gru_rel_pos_const = nn.Parameter(torch.empty(1, self.heads, 1, 1))
        self.gru_rel_pos_linear = nn.Linear(shape.width // self.heads, 8)
        if first:
            self.rel_attn_embed = nn.Embedding(shape.num_buckets, self.heads)
            self.register_buffer("buckets", _buckets(shape), persistent=False)

    def forward(self, states: Tensor, bias: Tensor | None) -> Tensor:
        gates = self.gru_rel_pos_linear(self.by_head(states)).unflatten(3, (2, 4)).sum(4).sigmoid()
        gate = gates[..., :1] * (gates[..., 1:] * self.gru_rel_pos_const - 1) + 2
        return super().forward(states, gate * bias)

    def distance_bias(self, states: Tensor) -> Tensor:
        """(heads, time, time)."""
        side = self.rel_attn_embed.num_embeddings // 2
        times = torch.arange(states.shape[1], device=states.device)
        ahead = times - times.unsqueeze(1)
        buckets = self.buckets[ahead.abs().clamp(max=self.farthest)]
        return self.rel_attn_embed(buckets + side * (ahead > 0)).permute(2, 0, 1)


def _buckets(shape: Wav2VecShape) -> Tensor:
    """Near distances have a bucket each; far ones share, by logarithm.

    A table, so that no runtime's rounding can move a distance to the next bucket.
    """
    side = shape.num_buckets // 2
    near = side // 2
    far = math.log(shape.max_bucket_distance / near)
    table = [
        each
        if each < near
        else min(side - 1, near + int(math.log(each / near) / far * (side - near)))
        for each in range(shape.max_bucket_distance + 1)
    ]
    return torch.tensor(table, device="cpu")


class Block(nn.Module):
    def __init__(self, shape: Wav2VecShape, first: bool) -> None:
        super().__init__()
        self.norms_first = shape.do_stable_layer_norm
        self.attention = (
            GatedAttention(shape, first)
            if shape.model_type == "wavlm"
            else Attention(shape.width, shape.num_attention_heads)
        )
        self.layer_norm = nn.LayerNorm(shape.width, shape.layer_norm_eps)
        self.feed_forward = _named(
            intermediate_dense=nn.Linear(shape.width, shape.intermediate_size),
            activation=nn.GELU(),
            output_dense=nn.Linear(shape.intermediate_size, shape.width),
        )
        self.final_layer_norm = nn.LayerNorm(shape.width, shape.layer_norm_eps)

    def forward(self, states: Tensor, bias: Tensor | None) -> Tensor:
        if self.norms_first:
            states = states + self.attention(self.layer_norm(states), bias)
            return states + self.feed_forward(self.final_layer_norm(states))
        states = self.layer_norm(states + self.attention(states, bias))
        return self.final_layer_norm(states + self.feed_forward(states))


class Transformer(nn.Module):
    def __init__(self, shape: Wav2VecShape, depth: int) -> None:
        super().__init__()
        self.norms_first, self.whole = shape.do_stable_layer_norm, depth == shape.blocks
        self.pos_conv_embed = Positions(shape)
        self.layer_norm = nn.LayerNorm(shape.width, shape.layer_norm_eps)
        self.layers = nn.ModuleList(Block(shape, index == 0) for index in range(depth))

    def forward(self, states: Tensor) -> Tensor:
        states = self.pos_conv_embed(states)
        layers = [states if self.norms_first else self.layer_norm(states)]
        bias = None
        for block in self.layers:
            if bias is None and isinstance(block.attention, GatedAttention):
                bias = block.attention.distance_bias(states)
            layers.append(block(layers[-1], bias))
        if self.norms_first and self.whole:
            layers[-1] = self.layer_norm(layers[-1])
        return torch.stack(layers, dim=2)


class ShortWav2Vec(nn.Module):
    def __init__(self, shape: Wav2VecShape, depth: int) -> None:
        super().__init__()
        convolutions = (Convolution(shape, index) for index in range(len(shape.conv_dim)))
        self.feature_extractor = _named(conv_layers=nn.Sequential(*convolutions))
        # Only HuBERT heeds the setting.
        normed = shape.feat_proj_layer_norm or shape.model_type != "hubert"
        channels = shape.conv_dim[-1]
        self.feature_projection = _named(
            layer_norm=nn.LayerNorm(channels, shape.layer_norm_eps) if normed else nn.Identity(),
            projection=nn.Linear(channels, shape.width),
        )
        self.encoder = Transformer(shape, depth)

    def forward(self, samples: Tensor) -> Tensor:
        """(clips, time, layers, width)."""
        features = self.feature_extractor(samples.unsqueeze(1)).mT
        return self.encoder(self.feature_projection(features))


def load_network(weights: Path, shape: Wav2VecShape, depth: int) -> nn.Module:
    landmark = "feature_projection.projection.weight"
    network = load_part(lambda: ShortWav2Vec(shape, depth), weights, landmark)
    positions = network.encoder.pos_conv_embed
    if isinstance(positions.conv, NormedConvolution):
        positions.conv = positions.conv.plain()
    return network.eval()


def _named(**steps: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(steps))
