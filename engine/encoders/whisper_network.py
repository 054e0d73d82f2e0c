"""The first blocks of Whisper's encoder, from samples to a pooled embedding.

Attribute names follow the published weights. Unlike the original it takes any length, and
padding has no effect on the result.
"""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from transformers.audio_utils import mel_filter_bank

from engine.audio.samples import SPEECH_RATE

_FFT, _HOP, _MELS, _POSITIONS, _HEAD_WIDTH = 400, 160, 80, 1500, 64
_FAR_BELOW = 1e4


class LogMel(nn.Module):
    fourier: Tensor
    filters: Tensor

    def __init__(self) -> None:
        super().__init__()
        # As a convolution: ONNX Runtime's STFT is slow where the size is no power of two.
        basis = torch.fft.rfft(torch.diag(torch.hann_window(_FFT, dtype=torch.float64))).T
        fourier = torch.cat([basis.real, basis.imag]).float().unsqueeze(1).contiguous()
        filters = mel_filter_bank(
            _FFT // 2 + 1, _MELS, 0, SPEECH_RATE / 2, SPEECH_RATE, "slaney", "slaney"
        )
        self.register_buffer("fourier", fourier, persistent=False)
        self.register_buffer("filters", torch.tensor(filters.T).float(), persistent=False)

    def forward(self, samples: Tensor, present: Tensor) -> Tensor:
        padded = functional.pad(samples.unsqueeze(1), (_FFT // 2, 0), mode="reflect")
        padded = functional.pad(padded, (0, _FFT // 2 - _HOP))
        real, imaginary = functional.conv1d(padded, self.fourier, stride=_HOP).chunk(2, dim=1)
        log_mel = (self.filters @ (real * real + imaginary * imaginary)).clamp(min=1e-10).log10()
        # The floor is relative to this clip's own peak, never to the batch's.
        peak = (log_mel + (present - 1) * _FAR_BELOW).amax(dim=(1, 2), keepdim=True)
        return (torch.maximum(log_mel, peak - 8) + 4) / 4 * present


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = width // _HEAD_WIDTH
        self.q_proj = nn.Linear(width, width)
        self.k_proj = nn.Linear(width, width, bias=False)
        self.v_proj = nn.Linear(width, width)
        self.out_proj = nn.Linear(width, width)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (
            projection(states).unflatten(2, (self.heads, _HEAD_WIDTH)).transpose(1, 2)
            for projection in (self.q_proj, self.k_proj, self.v_proj)
        )
        attention = (query @ key.transpose(2, 3) * _HEAD_WIDTH**-0.5 + padding).softmax(dim=-1)
        return self.out_proj((attention @ value).transpose(1, 2).flatten(2))


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(width)
        self.self_attn = Attention(width)
        self.final_layer_norm = nn.LayerNorm(width)
        self.fc1 = nn.Linear(width, 4 * width)
        self.fc2 = nn.Linear(4 * width, width)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        states = states + self.self_attn(self.self_attn_layer_norm(states), padding)
        return states + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(states))))


class ShortWhisper(nn.Module):
    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.log_mel = LogMel()
        self.conv1 = nn.Conv1d(_MELS, width, 3, padding=1)
        self.conv2 = nn.Conv1d(width, width, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(_POSITIONS, width)
        self.layers = nn.ModuleList(Block(width) for _ in range(blocks))

    def forward(self, samples: Tensor, present: Tensor, pooling: Tensor) -> Tensor:
        """Each block's mean and deviation over time.

        For each 20 ms frame of `samples`, `present` is 0 in padding and 1 elsewhere, and
        `pooling` is its weight in the mean.
        """
        present_mels = torch.stack([present, present], dim=2).flatten(1).unsqueeze(1)
        states = functional.gelu(self.conv1(self.log_mel(samples, present_mels))) * present_mels
        states = functional.gelu(self.conv2(states)).transpose(1, 2)
        states = states + self.embed_positions(torch.arange(states.shape[1], device=states.device))
        padding = ((present - 1) * _FAR_BELOW)[:, None, None, :]
        weights = pooling.unsqueeze(1)
        pooled = []
        for block in self.layers:
            states = block(states, padding)
            mean = weights @ states
            centred = states - mean
            pooled += [mean, (weights @ (centred * centred)).sqrt()]
        return torch.cat(pooled, dim=2).squeeze(1)


def load_network(weights: Path, width: int, blocks: int) -> ShortWhisper:
    network = ShortWhisper(width, blocks)
    with safe_open(weights, "pt") as published:
        network.load_state_dict(
            {name: published.get_tensor(f"model.encoder.{name}") for name in network.state_dict()}
        )
    return network.eval()
