"""One thing, other than the condition, that a model might be hearing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MISSING = "missing"


@dataclass(frozen=True)
class Confound:
    """Every array has one row a recording."""

    name: str
    groups: tuple[str, ...]
    """Categories or bands in the order to show them; MISSING is last where any value is."""
    codes: NDArray[np.int64]
    """An index into `groups`."""
    numbers: NDArray[np.float64] | None = None
    """The values behind the bands of a numeric confound, NaN where missing."""
    bands_only: bool = False
    """A quantity such as age that the table gives only as bands."""
