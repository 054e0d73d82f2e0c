"""What every encoder offers."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from engine.encoders.sources.included import require
from engine.encoders.weights import PublishedModel, Weights
from engine.errors import VoxlensError
from engine.progress import Progress
from engine.segmentation.windows import Window


class Encoder(PublishedModel, Protocol):
    """Cheap to construct: weights load on the first call to `embed` or `frames`.

    Only `prepare`, `embed` and `frames` may use the network. Where the widths or the identity come
    from files that are not here, they raise a MissingWeightsError that says what to get.
    """

    @property
    def description(self) -> str:
        """A noun phrase for a paper's methods."""

    @property
    def width(self) -> int:
        """The length of an embedding."""

    @property
    def frame_width(self) -> int | None:
        """The length of a frame, or None if it has no frames."""

    @property
    def identity(self) -> str:
        """Changes whenever the embeddings would: with the weights, a setting or the definition."""

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """A finite row a window, of any length. No row depends on the other windows."""

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        """For each window, the (time, frame_width) frames that `embed` pools: at least one."""


@runtime_checkable
class NamedColumns(Protocol):
    """An encoder whose values each mean something."""

    def columns(self) -> list[str]: ...

    def measured(self, embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
        """With NaN in place of what stood for a value that could not be measured."""


def heard_by(encoder: Encoder | None) -> NDArray[np.uint64]:
    """The marks of the files that it learnt from. Only those trained with Voxlens have any."""
    return getattr(encoder, "heard", np.zeros(0, dtype=np.uint64))


class NothingToPrepare:
    """For an encoder that Voxlens neither downloads nor converts."""

    weights: Weights

    def is_prepared(self) -> bool:
        return not self.weights.need()

    def prepare(self, progress: Progress) -> None:
        require(self.weights)


class PooledOnly:
    """For an encoder that has no frames."""

    frame_width = None

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        raise VoxlensError("This encoder gives one vector a window, and no frames. Choose another.")
