"""The FuSeR paper's fully connected network."""

from typing import TYPE_CHECKING

from engine.classifiers.heads.fusion import FusionHead
from engine.classifiers.heads.network import Units
from engine.evaluation.target import Target

if TYPE_CHECKING:
    from torch import nn


class FcnHead(FusionHead):
    name: str = "fcn"
    first_units: Units = 120
    units: Units = 90

    def describe(self, target: Target) -> str:
        return (
            f"A fully connected network ({self.first_units} and {self.units} units, "
            f"{self._details()})"
        )

    def branch(self, width: int) -> tuple["nn.Module", int]:
        from torch import nn

        return nn.Sequential(nn.Linear(width, self.first_units), nn.ReLU()), self.first_units
