"""Labelled stretches and moments of a recording."""

from dataclasses import dataclass
from enum import StrEnum

SECOND = 1_000_000_000
"""Times are whole nanoseconds: exact to the sample at any rate, and safe to compare."""

SPEECH, TURNS, TRANSCRIPT = "speech", "turns", "transcript"
"""The names of the automatic tiers."""


def ticks(seconds: float) -> int:
    return round(seconds * SECOND)


class TierKind(StrEnum):
    INTERVAL = "interval"
    POINT = "point"


@dataclass(frozen=True, order=True, slots=True)
class Segment:
    """A point has `start == end`. An empty label means that nobody has labelled it yet."""

    start: int
    end: int
    label: str = ""
    machine: bool = False
    """A suggestion that no person has accepted or changed."""
    confidence: float = 1.0
    """Of a suggestion, from 0 to 1."""


@dataclass(frozen=True)
class Tier:
    """Segments are in order. They may overlap, as two speakers' turns do."""

    name: str
    kind: TierKind
    segments: tuple[Segment, ...] = ()
