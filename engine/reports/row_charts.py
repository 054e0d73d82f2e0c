"""Charts with one labelled row for each group, cell or metric."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import PercentFormatter

from engine.reports import palette
from engine.reports.canvas import WIDTH, add_panel, new_figure

_ROW_HEIGHT = 0.2
_WIDEST_LABEL = 2.5
_VALUES_WIDTH = 1.75


@dataclass(frozen=True)
class Reference:
    """A vertical line to compare the rows with."""

    label: str
    value: float
    colour: str


def draw_forest(rows: pd.DataFrame, axis_label: str, references: Sequence[Reference]) -> Figure:
    """`rows` has heading, label, text, value, low, high, colour and hollow."""
    figure, panel, heights = _labelled_rows(rows, axis_label, references)
    colours = rows["colour"].tolist()
    panel.hlines(heights, rows["low"], rows["high"], colors=colours, linewidth=1.3, zorder=3)
    fills = rows["colour"].mask(rows["hollow"], "white").tolist()
    panel.scatter(rows["value"], heights, s=22, c=fills, edgecolors=colours, zorder=4)
    return figure


def draw_bars(rows: pd.DataFrame, axis_label: str, overall: Reference, *, shares: bool) -> Figure:
    """`rows` has heading, label, text and value."""
    figure, panel, heights = _labelled_rows(rows, axis_label, [overall])
    panel.hlines(heights, 0, rows["value"], colors=palette.CONFOUNDS, linewidth=8, zorder=1.5)
    panel.set_xlim(left=0 if rows["value"].min() >= 0 else None)
    if shares:
        panel.set_xlim(right=min(1, panel.get_xlim()[1]))
        panel.xaxis.set_major_formatter(PercentFormatter(xmax=1))
    return figure


def _labelled_rows(
    rows: pd.DataFrame, axis_label: str, references: Sequence[Reference]
) -> tuple[Figure, Axes, np.ndarray]:
    """A panel with labels on its left and values on its right, and the height of each row."""
    opens_group = ((rows["heading"] != rows["heading"].shift()) & (rows["heading"] != "")).array
    heights = -np.cumsum(1 + 1.3 * np.asarray(opens_group))
    depth = 0.2 - heights[-1]
    labels = [_fitted(label) for label in rows["label"]]
    left = max(1.1, *map(_width, labels)) + 0.3
    bottom = 0.72 if references else 0.45
    figure = new_figure(bottom + depth * _ROW_HEIGHT + 0.08)
    width = WIDTH - left - _VALUES_WIDTH
    panel = add_panel(figure, left, bottom, width, depth * _ROW_HEIGHT)
    panel.set(ylim=(-depth - 0.4, -0.4), yticks=(), xlabel=axis_label)
    panel.spines["left"].set_visible(False)
    panel.locator_params("x", nbins=5, steps=[1, 2, 2.5, 5, 10])
    panel.grid(axis="x")

    def write(inches: float, height: float, text: str, weight: str = "normal") -> None:
        up = (bottom + (height + depth + 0.2) * _ROW_HEIGHT) / figure.get_figheight()
        figure.text(inches / WIDTH, up, text, weight=weight)

    for row, label, height, opens in zip(
        rows.itertuples(), labels, heights, opens_group, strict=True
    ):
        if opens:
            write(0.02, height + 1, _fitted(row.heading, left - 0.2), "bold")
        write(0.14 if row.heading else 0.02, height, label)
        write(left + width + 0.15, height, row.text)
    for line, dashes in zip(references, ("--", ":"), strict=False):
        panel.axvline(line.value, label=line.label, color=line.colour, ls=dashes, linewidth=1)
    if references:
        figure.legend(loc="lower center", bbox_to_anchor=((left + width / 2) / WIDTH, 0), ncols=2)
    return figure, panel, heights


def _fitted(label: str, inches: float = _WIDEST_LABEL) -> str:
    """On one line, cut in the middle, since long labels tend to differ at one end or the other."""
    label = "".join(letter if letter.isprintable() else " " for letter in label)
    width = _width(label)
    if width <= inches:
        return label
    kept = max(1, int(len(label) * inches / width / 2) - 1)
    return f"{label[:kept]}…{label[-kept:]}"


def _width(text: str) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(), ismath=False)[0] / 72
