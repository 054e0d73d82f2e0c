"""Hybrid BYOL-S: predict a slow copy's output for another view, and the clip's features."""

import copy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from engine.encoders.networks.byols import CvT
from engine.encoders.networks.byols_shape import ByolsShape
from engine.encoders.networks.byols_spectra import HOP
from engine.encoders.sources.model_folder import CONFIG
from engine.encoders.training.augmentations import view_of
from engine.encoders.training.clips import Clip, even_batches
from engine.encoders.training.folder import write_text
from engine.encoders.training.lesson import Batch, Figures, Lesson

_CROP = 95 * HOP
"""0.95 s, which gives 96 frames."""
_HIDDEN = {"full": 4096, "small": 256}
_UNSUPERVISED_OUTPUTS = 256
_TARGET_DECAY = 0.99


class Supervision(NamedTuple):
    alpha: float
    """The weight of its loss, where the self-supervised loss has 1."""
    width: int
    features: Callable[[Sequence[Clip]], NDArray[np.float32]]
    """Standardised, a row a clip."""


class Pretraining(Lesson):
    def __init__(
        self, shape: ByolsShape, supervision: Supervision | None, batch_size: int, rate: float
    ) -> None:
        super().__init__()
        self._shape, self._supervision = shape, supervision
        self._batch_size, self._rate = batch_size, rate
        hidden = _HIDDEN[shape.size]
        outputs = supervision.width if supervision else _UNSUPERVISED_OUTPUTS
        self.encoder = CvT(shape)
        self.projector = nn.Sequential(_Pooling(), _head(shape.width, hidden, outputs))
        self.predictor = _head(outputs, hidden, outputs)
        self.target = copy.deepcopy(self.online).requires_grad_(False)

    @property
    def online(self) -> nn.Module:
        return nn.Sequential(self.encoder, self.projector)

    def parameter_groups(self) -> list[dict[str, Any]]:
        learning = [*self.online.parameters(), *self.predictor.parameters()]
        return [{"params": learning, "lr": self._rate, "weight_decay": 0.0}]

    def batches(self, clips: Sequence[Clip], random: Generator) -> list[list[Clip]]:
        return even_batches(clips, random.permutation(len(clips)), self._batch_size)

    def load(self, clips: Sequence[Clip], random: Generator) -> Batch:
        crops = []
        for clip in clips:
            samples = clip.read().samples
            start = random.integers(max(0, len(samples) - _CROP) + 1)
            # Repeated if it is short: digital silence would lie far below any real level.
            crops.append(self._shape.spectrum(np.resize(samples[start:], _CROP)))
        spectra = torch.from_numpy(np.stack(crops))
        batch = {"one": view_of(spectra, random), "other": view_of(spectra, random)}
        if self._supervision:
            batch["features"] = torch.from_numpy(self._supervision.features(clips))
        return batch

    def loss(self, batch: Batch) -> Tensor:
        losses = self.observe(batch)
        loss = losses["self_supervised_loss"].mean()
        if self._supervision:
            loss = loss + self._supervision.alpha * losses["supervised_loss"].mean()
        return loss

    def observe(self, batch: Batch) -> Batch:
        views = batch["one"], batch["other"]
        predictions = torch.stack([self.predictor(self.online(view)) for view in views])
        with torch.no_grad():
            projections = torch.stack([self.target(view) for view in reversed(views)])
        losses = {"self_supervised_loss": _distance(predictions, projections)}
        if self._supervision:
            losses["supervised_loss"] = _distance(predictions, batch["features"][None])
        return losses

    def after_step(self) -> None:
        with torch.no_grad():
            for slow, quick in zip(self.target.parameters(), self.online.parameters(), strict=True):
                slow.lerp_(quick, 1 - _TARGET_DECAY)

    def figures(self, observed: Batch) -> Figures:
        return {name: losses.mean().item() for name, losses in observed.items()}

    def write_settings(self, folder: Path) -> None:
        write_text(folder / CONFIG, self._shape.model_dump_json(indent=2))


class _Pooling(nn.Module):
    def forward(self, frames: Tensor) -> Tensor:
        return frames.mean(1) + frames.amax(1)


def _head(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.BatchNorm1d(hidden), nn.ReLU(), nn.Linear(hidden, outputs)
    )


def _distance(predictions: Tensor, targets: Tensor) -> Tensor:
    """For each clip, over both views: the squared error between unit vectors. Chance is 2."""
    return (2 - 2 * functional.cosine_similarity(predictions, targets, dim=-1)).mean(0)
