"""Charts with one labelled row for each group, cell or metric."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.evaluation.units import Floats
from engine.reports import palette
from engine.reports.drawing.axis import Axis, limits_around
from engine.reports.drawing.fonts import text_width
from engine.reports.drawing.legend import Key, legend_below
from engine.reports.drawing.panel import Panel
from engine.reports.drawing.shapes import WIDTH, Drawing, Marker, Pen, Text, on_one_line

_ROW_HEIGHT = 0.2
_WIDEST_LABEL = 2.5
_VALUES_WIDTH = 1.75
_DASHES = ((3.7, 1.6), (1, 1.65))


@dataclass(frozen=True)
class Reference:
    """A vertical line to compare the rows with."""

    label: str
    value: float
    colour: str


def draw_forest(rows: pd.DataFrame, axis_label: str, references: Sequence[Reference]) -> Drawing:
    """`rows` has heading, label, text, value, low, high, colour and hollow."""
    limits = limits_around(rows[["value", "low", "high"]], [line.value for line in references])
    panel, heights = _labelled_rows(rows, Axis.between(*limits, axis_label), bool(references))
    _draw_references(panel, references)
    for row, height in zip(rows.itertuples(), heights, strict=True):
        panel.line((row.low, row.high), (height, height), Pen(row.colour, 1.3))
        marker = Marker(row.colour, 4.8 if row.hollow else 6, hollow=bool(row.hollow))
        panel.marks([row.value], [height], marker)
    return panel.drawing


def draw_bars(rows: pd.DataFrame, axis_label: str, overall: Reference, *, shares: bool) -> Drawing:
    """`rows` has heading, label, text and value."""
    low, high = limits_around(rows["value"], 0, overall.value)
    low, high = 0 if rows["value"].min() >= 0 else low, min(1, high) if shares else high
    panel, heights = _labelled_rows(rows, Axis.between(low, high, axis_label, shares=shares), True)
    for value, height in zip(rows["value"], heights, strict=True):
        panel.line((0, value), (height, height), Pen(palette.CONFOUNDS, 8))
    _draw_references(panel, [overall])
    return panel.drawing


def _labelled_rows(rows: pd.DataFrame, axis: Axis, with_legend: bool) -> tuple[Panel, Floats]:
    """A panel with labels on its left and values on its right, and the height of each row."""
    opens_group = ((rows["heading"] != rows["heading"].shift()) & (rows["heading"] != "")).array
    heights = -np.cumsum(1 + 1.3 * np.asarray(opens_group))
    depth = 0.2 - heights[-1]
    labels = [_fitted(label) for label in rows["label"]]
    left = max(1.1, *map(text_width, labels)) + 0.3
    bottom = 0.72 if with_legend else 0.45
    drawing = Drawing(bottom + depth * _ROW_HEIGHT + 0.08)
    width = WIDTH - left - _VALUES_WIDTH
    panel = Panel(drawing, left, bottom, width, depth * _ROW_HEIGHT, axis, Axis(-depth - 0.4, -0.4))
    panel.frame(left_spine=False)

    def write(inches: float, height: float, text: str, *, bold: bool = False) -> None:
        drawing.write(Text(inches, bottom + (height + depth + 0.2) * _ROW_HEIGHT, text, bold=bold))

    for row, label, height, opens in zip(
        rows.itertuples(), labels, heights, opens_group, strict=True
    ):
        if opens:
            write(0.02, height + 1, _fitted(row.heading, left - 0.2), bold=True)
        write(0.14 if row.heading else 0.02, height, label)
        write(left + width + 0.15, height, row.text)
    return panel, heights


def _draw_references(panel: Panel, references: Sequence[Reference]) -> None:
    keys = []
    for line, dashes in zip(references, _DASHES, strict=False):
        pen = Pen(line.colour, 1, dashes)
        panel.line((line.value, line.value), (panel.up.low, panel.up.high), pen)
        keys.append([Key(line.label, pen)])
    legend_below(panel.drawing, keys, panel.left + panel.width / 2, 0.24)


def _fitted(label: str, inches: float = _WIDEST_LABEL) -> str:
    """On one line, cut in the middle, since long labels tend to differ at one end or the other."""
    label = on_one_line(label)
    width = text_width(label)
    if width <= inches:
        return label
    kept = max(1, int(len(label) * inches / width / 2) - 1)
    return f"{label[:kept]}…{label[-kept:]}"
