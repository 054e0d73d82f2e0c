"""Saying what each line and marker stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.reports.drawing.fonts import text_width
from engine.reports.drawing.shapes import LEADING, TEXT_SIZE, Drawing, Marker, Marks, Pen, Text

_STROKE, _SPACE = 0.23, 0.08


@dataclass(frozen=True)
class Key:
    words: str
    pen: Pen | None = None
    marker: Marker | None = None
    size: float = TEXT_SIZE

    @property
    def indent(self) -> float:
        return _STROKE + _SPACE if self.pen else 1.5 * _SPACE

    @property
    def width(self) -> float:
        return self.indent + max(text_width(line, self.size) for line in self.words.split("\n"))

    @property
    def height(self) -> float:
        return (1 + self.words.count("\n")) * self.size * LEADING

    def draw(self, drawing: Drawing, left: float, top: float) -> None:
        middle = top - self.height / 2
        if self.pen:
            drawing.line(self.pen, (left, middle), (left + _STROKE, middle))
        if self.marker:
            centre = left + (self.indent - _SPACE) / 2
            drawing.shapes.append(Marks(np.array([(centre, middle)]), self.marker))
        baseline = top - 0.8 * self.size * LEADING
        drawing.write(Text(left + self.indent, baseline, self.words, size=self.size))


def legend_beside(
    drawing: Drawing, keys: Sequence[Key], left: float, middle: float, gap: float, title: str = ""
) -> None:
    """One column, with `gap` between its keys."""
    top = middle + sum(key.height + gap for key in keys) / 2 - (0.1 if title else gap / 2)
    drawing.write(Text(left, top + 0.07, title))
    _column(drawing, keys, left, top, gap)


def legend_below(
    drawing: Drawing, columns: Sequence[Sequence[Key]], centre: float, top: float, gap: float = 0.22
) -> None:
    """Side by side, with `gap` between them."""
    widths = [max(key.width for key in keys) for keys in columns]
    left = centre - (sum(widths) + gap * (len(widths) - 1)) / 2
    for keys, width in zip(columns, widths, strict=True):
        _column(drawing, keys, left, top, 0.005)
        left += width + gap


def _column(drawing: Drawing, keys: Sequence[Key], left: float, top: float, gap: float) -> None:
    for key in keys:
        key.draw(drawing, left, top)
        top -= key.height + gap
