"""The stress paper's Transformer over a window's frames."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from engine.classifiers.heads.network import Dropout, NetworkHead, Units
from engine.classifiers.layout import Layout
from engine.evaluation.target import Target

if TYPE_CHECKING:
    from torch import nn


class TransformerHead(NetworkHead):
    name: str = "transformer"
    units: Units = 64
    layers: Annotated[int, Field(ge=1, le=12)] = 2
    dropout: Dropout = 0.1
    frames: Annotated[int, Field(ge=1, le=1500)] = 40
    """A window with more has its neighbours averaged. The paper's 5 s are 32 frames."""

    @property
    def most_frames(self) -> int:
        return self.frames

    def describe(self, target: Target) -> str:
        return (
            f"A Transformer with attention pooling ({self.layers} layers of {self.units} units, "
            f"at most {self.frames} frames a window, {self._schedule_in_words()})"
        )

    def network(self, layout: Layout, outputs: int) -> "nn.Module":
        from engine.classifiers.heads.neural.attention import FrameTransformer

        return FrameTransformer(layout.width, self.units, self.layers, self.dropout, outputs)
