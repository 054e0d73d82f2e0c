"""A pair of axes on a drawing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.evaluation.units import Floats
from engine.reports import palette
from engine.reports.drawing.axis import Axis
from engine.reports.drawing.fonts import text_width
from engine.reports.drawing.shapes import (
    LEADING,
    TEXT_SIZE,
    Drawing,
    Line,
    Marker,
    Marks,
    Pen,
    Text,
)

_GRID, _SPINE = Pen(palette.RULE, 0.5), Pen(palette.CHANCE, 0.6)
_STEPS_AN_INCH = 600
"""Corners closer than a step are drawn as one, so a curve's size does not follow the cohort's."""


@dataclass(frozen=True)
class Panel:
    drawing: Drawing
    left: float
    bottom: float
    width: float
    height: float
    across: Axis
    up: Axis

    def frame(self, title: str = "", *, left_spine: bool = True) -> None:
        """The grid, the axes and their words. It goes first, to lie under the data."""
        drawing, left, bottom = self.drawing, self.left, self.bottom
        right, top = left + self.width, bottom + self.height
        for value, words in self.across.ticks:
            x = left + self.width * float(self.across.share(value))
            drawing.line(_GRID, (x, bottom), (x, top))
            drawing.write(Text(x, bottom - 0.135, words, "center", colour=palette.MUTED))
        for value, words in self.up.ticks:
            y = bottom + self.height * float(self.up.share(value))
            drawing.line(_GRID, (left, y), (right, y))
            drawing.write(Text(left - 0.05, y - 0.04, words, "right", colour=palette.MUTED))
        drawing.line(_SPINE, *[(left, top)] * left_spine, (left, bottom), (right, bottom))
        below = 0.3 if self.across.ticks else 0.14
        drawing.write(Text((left + right) / 2, bottom - below, self.across.label, "center"))
        beside = max((text_width(words) + 0.05 for _, words in self.up.ticks), default=0) + 0.08
        drawing.write(Text(left - beside, (bottom + top) / 2, self.up.label, "center", upward=True))
        above = 0.09 + title.count("\n") * TEXT_SIZE * LEADING
        drawing.write(Text((left + right) / 2, top + above, title, "center", bold=True))

    def line(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        """It breaks where a value is unknown."""
        places = self._places(x, y)
        for part in np.split(places, np.flatnonzero(~np.isfinite(places).all(axis=1))):
            known = part[np.isfinite(part).all(axis=1)]
            moves = np.diff((known * _STEPS_AN_INCH).round(), axis=0).any(axis=1)
            if moves.any():
                self.drawing.shapes.append(Line(known[np.r_[True, moves]], pen))

    def marks(self, x: ArrayLike, y: ArrayLike, marker: Marker) -> None:
        places = self._places(x, y)
        self.drawing.shapes.append(Marks(places[np.isfinite(places).all(axis=1)], marker))

    def _places(self, x: ArrayLike, y: ArrayLike) -> Floats:
        shares = np.column_stack([self.across.share(x), self.up.share(y)]).clip(0, 1)
        return shares * (self.width, self.height) + (self.left, self.bottom)
