"""What the training loop needs to know of a way of training."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.random import Generator
from torch import Tensor, nn

from engine.encoders.training.clips import Clip

Batch = dict[str, Tensor]
Figures = dict[str, float]


class Lesson(nn.Module):
    """All that it learns is in its `state_dict`, and all its chance comes from the generators that
    it is handed, or from torch's. That is what lets an interrupted run carry on exactly."""

    encoder: nn.Module
    """The part that is kept."""
    chosen_by: str | None = None
    """The validation figure whose highest epoch is kept. None keeps the last epoch."""

    @abstractmethod
    def parameter_groups(self) -> list[dict[str, Any]]:
        """For AdamW, each with its learning rate and weight decay."""

    def rate(self, share: float) -> float:
        """What multiplies the learning rates when this share of the steps is done."""
        return 1.0

    @abstractmethod
    def batches(self, clips: Sequence[Clip], random: Generator) -> list[list[Clip]]:
        """One epoch. Their number depends on the number of clips alone."""

    @abstractmethod
    def load(self, clips: Sequence[Clip], random: Generator) -> Batch:
        """On the CPU, and on several threads at once."""

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    def after_step(self) -> None:
        """Whatever changes by other means than the gradient."""

    def validation_batches(self, clips: Sequence[Clip], random: Generator) -> list[list[Clip]]:
        return self.batches(clips, random)

    @abstractmethod
    def observe(self, batch: Batch) -> Batch:
        """What validation needs of each clip."""

    @abstractmethod
    def figures(self, observed: Batch) -> Figures: ...

    @abstractmethod
    def write_settings(self, folder: Path) -> None:
        """Whatever must lie beside the encoder's weights."""
