"""What the neural heads share. torch loads only when one of them is fitted or used."""

from abc import abstractmethod
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from engine.classifiers.heads.schedule import Schedule
from engine.classifiers.layout import Layout
from engine.classifiers.protocol import Head, Parameters
from engine.classifiers.training import Training
from engine.evaluation.target import Target
from engine.evaluation.units import Floats

if TYPE_CHECKING:
    from torch import nn

Units = Annotated[int, Field(ge=1, le=4096)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class NetworkHead(Head, Schedule):
    @abstractmethod
    def network(self, layout: Layout, outputs: int) -> "nn.Module":
        """Untrained. It takes a batch of `neural.inputs.Inputs`."""

    @property
    def most_frames(self) -> int | None:
        """To which a window is averaged down. None where the network takes one vector."""
        return None

    @property
    def framewise(self) -> bool:
        return self.most_frames is not None

    def learn(self, training: Training) -> Parameters:
        from engine.classifiers.heads.neural.fitting import fit_network

        return fit_network(partial(self.network, training.layout), self, training, self.most_frames)

    def outputs(
        self, parameters: Parameters, features: Any, target: Target, layout: Layout
    ) -> Floats:
        from engine.classifiers.heads.neural.scoring import network_outputs

        build = partial(self.network, layout)
        return network_outputs(build, parameters, features, target, self.most_frames)
