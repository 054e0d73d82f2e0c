"""Whisper's log-mel spectrum, from samples."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.audio_utils import mel_filter_bank

from engine.audio.samples import SPEECH_RATE

_FFT, _HOP = 400, 160
_SIDE = 20
"""The square root of the transform's size."""
_HALF = _SIDE // 2 + 1
_LEAST_POWER = 1e-10


class LogMel(nn.Module):
    window: Tensor
    filters: Tensor

    def __init__(self, mels: int) -> None:
        super().__init__()
        filters = mel_filter_bank(
            _FFT // 2 + 1, mels, 0, SPEECH_RATE / 2, SPEECH_RATE, "slaney", "slaney"
        )
        self.register_buffer("window", torch.hann_window(_FFT, device="cpu"), persistent=False)
        self.register_buffer("filters", torch.from_numpy(filters).float(), persistent=False)
        self.by_products = _MelByProducts(self.filters)

    def forward(self, samples: Tensor, present: Tensor | None) -> Tensor:
        """(clips, time, mels). `present` is (clips, time, 1), where any clip may be padded."""
        mirrored = samples[:, 1 : _FFT // 2 + 1].flip(1)
        padded = functional.pad(torch.cat([mirrored, samples], dim=1), (0, 2 * _HOP - _FFT // 2))
        if torch.compiler.is_exporting():
            # In float32 the logarithm's last digit would depend on how threads share the work.
            mel = self.by_products(padded, self.window).clamp(min=_LEAST_POWER).double()
        else:
            spectra = torch.fft.rfft(padded.unfold(1, _FFT, _HOP) * self.window)
            mel = (spectra.abs().square() @ self.filters).clamp(min=_LEAST_POWER)
        log_mel = mel.log().float() / math.log(10)
        # The floor is relative to this clip's own peak, never to the batch's.
        heard = log_mel if present is None else log_mel.where(present > 0, -torch.inf)
        scaled = torch.maximum(log_mel, heard.amax(dim=(1, 2), keepdim=True) - 8) / 4 + 1
        return scaled if present is None else scaled * present


class _MelByProducts(nn.Module):
    """For ONNX Runtime, whose Fourier transform is slow where the size is no power of two.

    A frame is laid out as a square. One small product transforms its columns, and another its
    rows, as in Cooley and Tukey's method: a sixth of the work of the plain transform.
    """

    columns: Tensor
    rows: Tensor
    filters: Tensor

    def __init__(self, filters: Tensor) -> None:
        super().__init__()
        places = torch.arange(_SIDE, device="cpu")
        # Of a real signal, these bins and their mirror images are all that there are.
        bins = places[:_HALF, None] + _SIDE * places
        columns = torch.stack(_turns(places[:_HALF, None] * places * _SIDE), dim=1).flatten(0, 1)
        cos, sin = _turns(bins[..., None] * places)
        rows = torch.cat([torch.cat([cos, -sin], dim=2), torch.cat([sin, cos], dim=2)], dim=1)
        folded = torch.minimum(bins, _FFT - bins).flatten()
        # A bin that comes with its mirror image counts half each time.
        filters = (filters / folded.bincount()[:, None])[folded]
        for name, each in {"columns": columns, "rows": rows, "filters": filters}.items():
            self.register_buffer(name, each, persistent=False)

    def forward(self, padded: Tensor, window: Tensor) -> Tensor:
        hops = padded.unflatten(1, (-1, _HOP)).mT
        frames = torch.cat([hops[..., :-2], hops[..., 1:-1], hops[:, : _FFT - 2 * _HOP, 2:]], dim=1)
        clips, _, time = frames.shape
        squares = (frames * window[:, None]).reshape(clips, _SIDE, _SIDE * time)
        spectra = self.rows @ (self.columns @ squares).reshape(clips, _HALF, 2 * _SIDE, time)
        real, imaginary = (spectra * spectra).chunk(2, dim=2)
        return (real + imaginary).flatten(1, 2).mT @ self.filters


def _turns(steps: Tensor) -> tuple[Tensor, Tensor]:
    """The real and imaginary parts of so many steps clockwise round the unit circle."""
    angles = steps.double() * (-2 * torch.pi / _FFT)
    return angles.cos().float(), angles.sin().float()
