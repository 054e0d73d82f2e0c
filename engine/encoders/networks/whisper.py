"""The first blocks of Whisper's encoder, from samples to their hidden states.

Attribute names follow the published weights. Unlike the original it takes any length, and
padding has no effect on the result.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.audio_utils import mel_filter_bank

from engine.audio.samples import SPEECH_RATE
from engine.encoders.networks.architectures import WhisperShape
from engine.encoders.networks.attention import Attention
from engine.encoders.networks.tensors import load_part

_FFT, _HOP = 400, 160
_FAR_BELOW = 1e4


class LogMel(nn.Module):
    fourier: Tensor
    filters: Tensor

    def __init__(self, mels: int) -> None:
        super().__init__()
        # As a convolution: ONNX Runtime's STFT is slow where the size is no power of two.
        basis = torch.fft.rfft(
            torch.diag(torch.hann_window(_FFT, dtype=torch.float64, device="cpu"))
        ).T
        fourier = torch.cat([basis.real, basis.imag]).float().unsqueeze(1).contiguous()
        filters = mel_filter_bank(
            _FFT // 2 + 1, mels, 0, SPEECH_RATE / 2, SPEECH_RATE, "slaney", "slaney"
        )
        self.register_buffer("fourier", fourier, persistent=False)
        self.register_buffer(
            "filters", torch.from_numpy(filters.T.copy()).float(), persistent=False
        )

    def forward(self, samples: Tensor, present: Tensor) -> Tensor:
        padded = functional.pad(samples.unsqueeze(1), (_FFT // 2, 0), mode="reflect")
        padded = functional.pad(padded, (0, _FFT // 2 - _HOP))
        real, imaginary = functional.conv1d(padded, self.fourier, stride=_HOP).chunk(2, dim=1)
        log_mel = (self.filters @ (real * real + imaginary * imaginary)).clamp(min=1e-10).log10()
        # The floor is relative to this clip's own peak, never to the batch's.
        peak = (log_mel + (present - 1) * _FAR_BELOW).amax(dim=(1, 2), keepdim=True)
        return (torch.maximum(log_mel, peak - 8) + 4) / 4 * present


class Block(nn.Module):
    def __init__(self, shape: WhisperShape) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(shape.width)
        self.self_attn = Attention(shape.width, shape.encoder_attention_heads, key_bias=False)
        self.final_layer_norm = nn.LayerNorm(shape.width)
        self.fc1 = nn.Linear(shape.width, shape.encoder_ffn_dim)
        self.fc2 = nn.Linear(shape.encoder_ffn_dim, shape.width)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        states = states + self.self_attn(self.self_attn_layer_norm(states), padding)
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

    def forward(self, samples: Tensor, present: Tensor) -> Tensor:
        """(clips, time, layers, width). `present` is 0 for each 20 ms of padding, or else 1."""
        present_mels = torch.stack([present, present], dim=2).flatten(1).unsqueeze(1)
        states = functional.gelu(self.conv1(self.log_mel(samples, present_mels))) * present_mels
        states = functional.gelu(self.conv2(states)).transpose(1, 2)
        layers = [
            states + self.embed_positions(torch.arange(states.shape[1], device=states.device))
        ]
        padding = ((present - 1) * _FAR_BELOW)[:, None, None, :]
        for block in self.layers:
            layers.append(block(layers[-1], padding))
        return torch.stack([*layers[:-1], self.layer_norm(layers[-1])], dim=2)


def load_network(weights: Path, shape: WhisperShape, depth: int) -> nn.Module:
    return load_part(lambda: ShortWhisper(shape, depth), weights, landmark="conv1.weight")
