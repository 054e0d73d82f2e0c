"""Models with nothing to download: those inside Voxlens, and those inside an optional package."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from engine.encoders.weights import Need, Weights
from engine.errors import MissingWeightsError, VoxlensError


@dataclass(frozen=True)
class Extra:
    module: str
    remedy: str

    def need(self) -> Need | None:
        return None if find_spec(self.module) else Need("extra", self.remedy)


@dataclass(frozen=True)
class Included:
    name: str
    licence: str
    extra: Extra | None = None

    size = 0

    def need(self) -> Need | None:
        return self.extra.need() if self.extra else None

    def add(self, source: Path) -> None:
        remedy = need.remedy if (need := self.need()) else "It is ready as it is."
        raise VoxlensError(f"{self.name} takes no file. {remedy}")


def require(weights: Weights) -> None:
    """For what Voxlens cannot fetch itself."""
    if need := weights.need():
        raise MissingWeightsError(f"{weights.name} cannot run on this machine yet. {need.remedy}")
