"""Models with nothing to download: those inside Voxlens, and those inside an optional package."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from engine.encoders.weights import Need, Weights
from engine.errors import MissingWeightsError, VoxlensError
from engine.locations import came_with_installer

_NO_PIP = (
    "A Voxlens from an installer takes no further packages, so first install one with pip, as the "
    "manual's Installation page describes. It will share your studies and downloads."
)


@dataclass(frozen=True)
class Extra:
    module: str
    remedy: str

    def need(self) -> Need | None:
        if find_spec(self.module):
            return None
        return Need("extra", f"{_NO_PIP} {self.remedy}" if came_with_installer() else self.remedy)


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
