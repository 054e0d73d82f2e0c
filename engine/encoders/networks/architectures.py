"""The shapes of the layered networks, and what each hears.

Only the settings named here are read from a config.json, so none can name code to run.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, model_validator

from engine.audio.samples import Samples
from engine.encoders.networks.runtimes import Inputs, Zeros, plain_zeros

if TYPE_CHECKING:
    import torch

Size = Annotated[int, Field(ge=1, le=32_768)]
Blocks = Annotated[int, Field(ge=1, le=128)]


class WhisperShape(BaseModel, frozen=True):
    model_type: Literal["whisper"] = "whisper"
    width: Size = Field(alias="d_model")
    blocks: Blocks = Field(alias="encoder_layers")
    encoder_attention_heads: Size
    encoder_ffn_dim: Size
    num_mel_bins: Size = 80
    max_source_positions: Literal[1500] = 1500
    activation_function: Literal["gelu"] = "gelu"

    hop: ClassVar[int] = 320
    shortest: ClassVar[int] = 320
    ignores_padding: ClassVar[bool] = True

    def frames_in(self, samples: int) -> int:
        return samples // self.hop

    def heard(self, samples: Samples) -> Samples:
        return samples[: self.frames_in(len(samples)) * self.hop]

    def inputs(
        self,
        clips: Sequence[Samples],
        length: int,
        zeros: Zeros = plain_zeros,
        wanted: NDArray[np.float32] | None = None,
    ) -> Inputs:
        """The deepest layer may be left unfinished at frames where `wanted` is 0."""
        samples = zeros((len(clips), length))
        present = zeros((len(clips), self.frames_in(length)))
        for row, clip in enumerate(clips):
            samples[row, : len(clip)] = clip
            present[row, : self.frames_in(len(clip))] = 1
        wanted = present.copy() if wanted is None else wanted
        return {"samples": samples, "present": present, "wanted": wanted}

    def network(self, weights: Path, depth: int) -> "torch.nn.Module":
        from engine.encoders.networks.whisper import load_network

        return load_network(weights, self, depth)


class Wav2VecShape(BaseModel, frozen=True):
    """HuBERT and WavLM are built as wav2vec2 is. The defaults are those of the base models."""

    model_type: Literal["wav2vec2", "hubert", "wavlm"]
    width: Size = Field(default=768, alias="hidden_size")
    blocks: Blocks = Field(default=12, alias="num_hidden_layers")
    num_attention_heads: Size = 12
    intermediate_size: Size = 3072
    conv_dim: tuple[Size, ...] = Field(default=(512,) * 7, min_length=1, max_length=32)
    conv_kernel: tuple[Size, ...] = Field(default=(10, 3, 3, 3, 3, 2, 2), max_length=32)
    conv_stride: tuple[Size, ...] = Field(default=(5, 2, 2, 2, 2, 2, 2), max_length=32)
    conv_bias: bool = False
    feat_extract_norm: Literal["group", "layer"] = "group"
    feat_proj_layer_norm: bool = True
    num_conv_pos_embeddings: Size = 128
    num_conv_pos_embedding_groups: Size = 16
    conv_pos_batch_norm: bool = False
    do_stable_layer_norm: bool = False
    layer_norm_eps: float = Field(default=1e-5, gt=0, lt=1)
    num_buckets: Size = 320
    max_bucket_distance: Size = 800
    do_normalize: bool = True
    # Anything else would need parts that are not built here.
    sampling_rate: Literal[16_000] = 16_000
    hidden_act: Literal["gelu"] = "gelu"
    feat_extract_activation: Literal["gelu"] = "gelu"
    adapter_attn_dim: None = None

    ignores_padding: ClassVar[bool] = False

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if not len(self.conv_dim) == len(self.conv_kernel) == len(self.conv_stride):
            raise ValueError("conv_dim, conv_kernel and conv_stride differ in length")
        if self.shortest > 16_000 or not 0 < self.num_buckets // 4 < self.max_bucket_distance:
            raise ValueError("its frames or its buckets of distance are out of range")
        return self

    @property
    def hop(self) -> int:
        return math.prod(self.conv_stride)

    @property
    def shortest(self) -> int:
        """The samples that one frame hears."""
        steps = enumerate(self.conv_kernel)
        return 1 + sum((kernel - 1) * math.prod(self.conv_stride[:at]) for at, kernel in steps)

    def frames_in(self, samples: int) -> int:
        return (samples - self.shortest) // self.hop + 1

    def heard(self, samples: Samples) -> Samples:
        if not self.do_normalize:
            return samples
        return (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)

    def inputs(
        self,
        clips: Sequence[Samples],
        length: int,
        zeros: Zeros = plain_zeros,
        wanted: NDArray[np.float32] | None = None,
    ) -> Inputs:
        return {"samples": np.stack(clips, out=zeros((len(clips), length)))}

    def network(self, weights: Path, depth: int) -> "torch.nn.Module":
        from engine.encoders.networks.wav2vec import load_network

        return load_network(weights, self, depth)


Shape = WhisperShape | Wav2VecShape


def speech_frames(shape: Shape, speech: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each frame's middle is speech."""
    return speech[shape.shortest // 2 :: shape.hop][: shape.frames_in(len(speech))]
