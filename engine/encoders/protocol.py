"""What every encoder offers."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.encoders.weights import PublishedWeights
from engine.progress import Progress
from engine.segmentation.windows import Window


class Encoder(Protocol):
    """Cheap to construct: weights load on the first call to `embed`."""

    @property
    def weights(self) -> PublishedWeights: ...

    @property
    def description(self) -> str:
        """A noun phrase for a paper's methods."""

    @property
    def width(self) -> int:
        """The length of an embedding."""

    @property
    def identity(self) -> str:
        """Changes whenever the embeddings would: with the weights, a setting or the definition."""

    def is_prepared(self) -> bool:
        """Whether `embed` can start at once, with no download and no conversion."""

    def prepare(self, progress: Progress) -> None: ...

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """A row a window. No row depends on the other windows."""
