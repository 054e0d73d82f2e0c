"""BYOL-A's ways of making two views of one log-mel spectrogram."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

_MOST_MIXED = 0.4
_ZOOMS = (0.6, 1.5)
_CANVAS = 1.5


def view_of(spectra: Tensor, random: Generator) -> Tensor:
    """Of (clips, bands, time), for two clips or more. The batch is then standardised as a whole."""
    views = torch.stack([resized_crop(each, random) for each in mixed(spectra, random)])
    return (views - views.mean()) / views.std().clamp(min=1e-6)


def mixed(spectra: Tensor, random: Generator) -> Tensor:
    """Each with another of the batch as a faint background. Powers add, not their logarithms."""
    count = len(spectra)
    others = spectra[(np.arange(count) + random.integers(1, count, count)) % count]
    shares = torch.from_numpy(random.uniform(0, _MOST_MIXED, (count, 1, 1))).float()
    return torch.logaddexp(spectra + torch.log1p(-shares), others + shares.log())


def resized_crop(spectrum: Tensor, random: Generator) -> Tensor:
    """Stretches pitch and time. The crop may reach past either end, where it finds the mean."""
    bands, frames = spectrum.shape
    canvas = functional.pad(spectrum, [int(frames * (_CANVAS - 1)) // 2] * 2)
    for axis, own in enumerate((bands, frames)):
        room = canvas.shape[axis]
        size = min(room, int(random.uniform(*_ZOOMS) * own))
        canvas = canvas.narrow(axis, int(random.integers(room - size + 1)), size)
    size_again = functional.interpolate(
        canvas[None, None], (bands, frames), mode="bicubic", align_corners=True
    )
    return size_again[0, 0]
