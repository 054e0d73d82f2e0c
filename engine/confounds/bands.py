"""Choosing, naming and recognising bands of a quantity."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.evaluation.units import Floats

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_UNIT = r"(?:\s*(?:years?(?: old)?|yrs?|y|yo|months?))?"
_BELOW = r"<=?|≤|under|below|up to|less than|younger than"
_ABOVE = r">=?|≥|over|above|from|more than|older than"
_BAND_PATTERNS = tuple(
    (re.compile(rf"(?:aged?\s*)?{pattern}{_UNIT}", re.IGNORECASE), side)
    for pattern, side in (
        (rf"(?:{_BELOW})\s*{_NUMBER}", -1),
        (rf"{_NUMBER}{_UNIT}\s*(?:and|or|&)\s*(?:under|below|less|younger)", -1),
        (rf"{_NUMBER}\s*(?:[-–—_]|\.\.|to(?: under)?)\s*\d+(?:[.,]\d+)?", 0),
        (r"[\[(]\s*(-?\d+(?:\.\d+)?|-inf)\s*,\s*(?:\d+(?:\.\d+)?|inf)\s*[\])]", 0),
        (r"(\d*0)'?s", 0),
        (rf"(?:{_ABOVE})\s*{_NUMBER}", 1),
        (rf"{_NUMBER}{_UNIT}\s*(?:\+|plus|(?:and|or|&)\s*(?:over|above|more|older|up))", 1),
    )
)
_AGE_WORDS = (
    "child", "teen", "adolescent", "young", "twent", "thirt", "adult", "fort", "fourt", "mid",
    "fift", "sixt", "old", "senior", "sevent", "elder", "eight", "ninet",
)  # fmt: skip


def show_number(number: float) -> str:
    return f"{number:.12g}"


def band_names(edges: Sequence[float]) -> list[str]:
    """One more name than edges. An edge belongs to the band above it."""
    shown = [show_number(edge) for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(shown)]
    return [f"under {shown[0]}", *between, f"{shown[-1]} and over"]


def readable_edges(values: Floats) -> list[float]:
    """The roundest edges that cut values, not all equal, into about thirds."""
    distinct = np.unique(values)
    thirds = np.quantile(values, [1 / 3, 2 / 3], method="higher").clip(distinct[1])
    ordered = np.sort(values)
    coarsest = 10.0 ** np.ceil(np.log10(np.ptp(values)))
    edges = set()
    for third in thirds:
        for step in (coarsest / 10**power / part for power in range(12) for part in (1, 2)):
            edge = float(show_number(round(third / step) * step + 0.0))
            below, wanted = np.searchsorted(ordered, [edge, third])
            if 0 < below < len(values) and abs(below - wanted) <= 0.08 * len(values):
                break
        edges.add(edge)
    return sorted(edges)


def band_position(text: str) -> tuple[float, int] | None:
    """Where a band such as "20-29", "<40" or "65+" sorts. None for any other text."""
    for pattern, side in _BAND_PATTERNS:
        if match := pattern.fullmatch(text):
            return float(match[1].replace(",", ".")), side
    return None


def age_word_position(text: str) -> int:
    """Where a word such as "young" or "sixties" sorts. Other text comes last."""
    known = (at for at, word in enumerate(_AGE_WORDS) if text.lower().startswith(word))
    return next(known, len(_AGE_WORDS))


def names_age(column: str) -> bool:
    """True of "age", "AgeGroup" and "speaker_age", but not of "language" or "stage"."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", column)
    return any(re.fullmatch(r"age(s|group|grp|band|range|cat)?", word.lower()) for word in words)
