"""The FuSeR paper's network that convolves along an embedding's columns."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from engine.classifiers.heads.fusion import FusionHead
from engine.evaluation.target import Target

if TYPE_CHECKING:
    from torch import nn

_FEWEST_POOLS = 32
"""A narrow encoder is pooled less, since it has few columns to spare."""


class CnnHead(FusionHead):
    name: str = "cnn"
    filters: Annotated[int, Field(ge=1, le=256)] = 32
    filter_size: Annotated[int, Field(ge=1, le=64)] = 3
    pool: Annotated[int, Field(ge=1, le=256)] = 8
    """The paper gives none. With 8, its networks have the sizes that it reports."""

    def describe(self, target: Target) -> str:
        return (
            f"A convolutional network ({self.filters} filters, {self.units} dense units, "
            f"{self._details()})"
        )

    def branch(self, width: int) -> tuple["nn.Module", int]:
        from engine.classifiers.heads.neural.convolution import ConvolutionBlock

        size = min(self.filter_size, width)
        places = width - size + 1
        pools = max(places // self.pool, min(places, _FEWEST_POOLS))
        return ConvolutionBlock(self.filters, size, pools), self.filters * pools
