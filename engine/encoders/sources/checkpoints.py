"""Where a layered network's weights and shape come from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from engine.encoders.networks.architectures import Shape
from engine.encoders.weights import PublishedWeights, Weights
from engine.progress import Progress


class Checkpoint(Weights, Protocol):
    @property
    def repository(self) -> str:
        """What a paper would call it."""

    @property
    def shape(self) -> Shape: ...

    @property
    def identity(self) -> str: ...

    def fetch(self, progress: Progress) -> Path:
        """The file of weights, or the index of their shards."""


@dataclass(frozen=True)
class PublishedCheckpoint(PublishedWeights):
    """Its shape and identity are known before it is downloaded."""

    shape: Shape = field(kw_only=True)

    @property
    def identity(self) -> str:
        return f"{self.name}-{self.sha256[:12]}"
