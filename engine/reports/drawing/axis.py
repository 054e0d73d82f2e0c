"""The range of an axis, and round values to mark along it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.evaluation.units import Floats

_MARGIN = 0.05
_ROUND_STEPS = np.array([1, 2, 2.5, 5, 10])


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    label: str = ""

    @classmethod
    def between(cls, low: float, high: float, label: str, *, shares: bool = False) -> "Axis":
        """With up to six round ticks, or four where the numbers are long."""
        unit = 100 if shares else 1
        rough = (high - low) * unit / (5.5 if max(-low, high) < 1e4 else 3.5)
        steps = _ROUND_STEPS * 10 ** np.floor(np.log10(rough))
        step = steps[steps >= rough * (1 - 1e-9)][0]
        first, last = np.ceil(low * unit / step - 1e-9), np.floor(high * unit / step + 1e-9)
        values = np.arange(first, last + 1) * step + 0.0
        digits = len(f"{step:.12f}".rstrip("0").partition(".")[2])
        form = f",.{digits}f" if step >= 1e-6 and abs(values).max() < 1e9 else ".3g"
        texts = [format(value, form).replace("-", "−") + "%" * shares for value in values]
        return cls(low, high, list(zip(values / unit, texts, strict=True)), label)

    def share(self, values: ArrayLike) -> Floats:
        """How far along it they lie."""
        return (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)


def limits_around(*values: ArrayLike) -> tuple[float, float]:
    """A little beyond all that are known."""
    every = np.concatenate([np.ravel(np.asarray(each, dtype=float)) for each in values])
    known = every[np.isfinite(every)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    return float(low - _MARGIN * span), float(high + _MARGIN * span)
