"""The stress paper's perceptron with one hidden layer."""

from typing import TYPE_CHECKING

from engine.classifiers.heads.network import Dropout, NetworkHead, Units
from engine.classifiers.layout import Layout
from engine.evaluation.target import Target

if TYPE_CHECKING:
    from torch import nn


class MlpHead(NetworkHead):
    name: str = "mlp"
    units: Units = 512
    dropout: Dropout = 0.1

    def describe(self, target: Target) -> str:
        return f"A perceptron with {self.units} hidden units ({self._schedule_in_words()})"

    def network(self, layout: Layout, outputs: int) -> "nn.Module":
        from torch import nn

        return nn.Sequential(
            nn.Linear(layout.width, self.units),
            nn.BatchNorm1d(self.units),
            nn.ReLU(),
            nn.Dropout(self.dropout),
            nn.Linear(self.units, outputs),
        )
