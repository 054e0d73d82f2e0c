"""What the FuSeR paper's two networks share: its training, and the ways to join encoders."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from engine.classifiers.heads.network import NetworkHead, Units
from engine.classifiers.heads.schedule import Epochs, WeightDecay
from engine.classifiers.layout import Layout
from engine.classifiers.search import Choices

if TYPE_CHECKING:
    from torch import nn


class FusionHead(NetworkHead):
    fusion: Literal["early", "average", "concatenation", "fuser"] = "early"
    """With one encoder there is nothing to join, and all four are the same network."""
    units: Units = 120
    """Of the dense layer before the output."""
    projection: Annotated[int, Field(ge=1, le=1024)] = 120
    """The width that each encoder is brought to, for average and FuSeR fusion."""
    rank: Annotated[int, Field(ge=1, le=120)] = 1
    """Of each dense unit's weights on FuSeR's outer product."""
    learning_rate: Choices = 1e-3
    epochs: Epochs = 30
    batch: Annotated[int, Field(ge=4, le=65_536)] = 64
    weight_decay: WeightDecay = 0.0

    @abstractmethod
    def branch(self, width: int) -> tuple["nn.Module", int]:
        """What so many columns pass through before they are joined, and its output's width."""

    def network(self, layout: Layout, outputs: int) -> "nn.Module":
        from torch import nn

        from engine.classifiers.heads.neural import joins

        alone = self.fusion == "early" or len(layout.widths) == 1
        widths = (layout.width,) if alone else layout.widths
        branches, sizes = zip(*map(self.branch, widths), strict=True)
        join: nn.Module
        if alone or self.fusion == "concatenation":
            join = joins.Concatenation(sizes, self.units)
        elif self.fusion == "average":
            join = joins.Average(sizes, self.projection, self.units)
        else:
            join = joins.OuterProduct(sizes, self.projection, self.units, self.rank)
        return nn.Sequential(
            joins.Branches(widths, branches), join, nn.ReLU(), nn.Linear(self.units, outputs)
        )

    def _details(self) -> str:
        fusion = "FuSeR" if self.fusion == "fuser" else self.fusion
        return f"{fusion} fusion, {self._schedule_in_words()}"
