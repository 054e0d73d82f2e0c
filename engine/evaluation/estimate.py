"""A figure with its uncertainty."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. NaN stands where there is too little to say."""

    value: float
    low: float
    high: float
