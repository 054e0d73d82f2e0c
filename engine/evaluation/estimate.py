"""A figure with its uncertainty."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. NaN stands where there is too little to say."""

    value: float
    low: float
    high: float

    @classmethod
    def in_row(cls, row: Any) -> "Estimate":
        """From a row of a table with these three columns."""
        return cls(row.value, row.low, row.high)
