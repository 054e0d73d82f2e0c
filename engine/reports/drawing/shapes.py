"""What a chart is made of. Places are in inches from the lower left corner, and sizes in points.

Matplotlib would add 0.75 s to every report, and an audit takes 1.3 s in all.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from engine.evaluation.units import Floats
from engine.reports import palette

WIDTH = 6.8
"""The text width of an A4 page, and about that of a journal's."""
POINTS_AN_INCH = 72
TEXT_SIZE = 8.0
LEADING = 1.2 / POINTS_AN_INCH
"""Inches from one line of text to the next, for each point of its size."""

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_TRIANGLE = np.array([(0, 1), (-1, -1), (1, -1)]) / 2
_QUARTER_TURN = np.array([(0, 1), (-1, 0)])
_ARM = np.array([(1, -3), (1, -1), (3, -1)]) / 6
_OUTLINES = {
    "^": _TRIANGLE,
    "<": _TRIANGLE @ _QUARTER_TURN,
    "v": -_TRIANGLE,
    ">": -_TRIANGLE @ _QUARTER_TURN,
    "s": _SQUARE,
    "D": _SQUARE @ np.array([(1, 1), (-1, 1)]) / np.sqrt(2),
    "P": np.vstack([_ARM, _ARM @ _QUARTER_TURN, -_ARM, -_ARM @ _QUARTER_TURN]),
}


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 1.5
    dashes: tuple[float, ...] = ()
    """The lengths of dash and gap."""


@dataclass(frozen=True)
class Marker:
    colour: str
    size: float
    shape: str = "o"
    """One of `palette.MARKERS`."""
    hollow: bool = False
    opacity: float = 1.0

    @property
    def outline(self) -> Floats | None:
        """Its corners, in points from its centre. A circle has none."""
        return None if self.shape == "o" else _OUTLINES[self.shape] * self.size

    @property
    def fill(self) -> str:
        return "#ffffff" if self.hollow else self.colour

    @property
    def edge(self) -> float:
        return 1.3 * self.hollow


@dataclass(frozen=True)
class Line:
    places: Floats
    """(corners, 2)."""
    pen: Pen


@dataclass(frozen=True)
class Marks:
    places: Floats
    marker: Marker


@dataclass(frozen=True)
class Text:
    """One line, placed by its baseline."""

    x: float
    y: float
    words: str
    align: Literal["left", "center", "right"] = "left"
    size: float = TEXT_SIZE
    colour: str = palette.INK
    bold: bool = False
    upward: bool = False

    @property
    def shown(self) -> str:
        return on_one_line(self.words)


Shape = Line | Marks | Text


@dataclass
class Drawing:
    height: float
    shapes: list[Shape] = field(default_factory=list)
    """Later ones cover earlier ones."""
    bottom: float = 0.0

    def line(self, pen: Pen, *places: tuple[float, float]) -> None:
        self.shapes.append(Line(np.array(places), pen))

    def write(self, first: Text) -> None:
        """Any further lines of its words go beneath it."""
        self.shapes += [
            replace(first, y=first.y - place * first.size * LEADING, words=words)
            for place, words in enumerate(first.words.split("\n"))
            if words
        ]

    def with_notices(self, notices: Sequence[str]) -> "Drawing":
        """For a chart that leaves its report."""
        if not (lines := [line for notice in notices for line in textwrap.wrap(notice, 125)]):
            return self
        longer = Drawing(self.height, list(self.shapes), -0.11 * len(lines) - 0.06)
        longer.write(Text(0.07, -0.09, "\n".join(lines), size=6.5, colour=palette.MUTED))
        return longer


def on_one_line(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words)
