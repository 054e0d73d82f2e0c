"""A labelled row for each figure, with its interval."""

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QBoxLayout

from desktop_app.theme.colours import Colours
from desktop_app.widgets.controls import ElidedLabel
from desktop_app.widgets.layout import column, row
from desktop_app.widgets.plot import Axes, Plot, dashed

LONGEST_NAME = 28


class IntervalAxes(Axes):
    def __init__(self, rows: pd.DataFrame, label: str, reference: float | None) -> None:
        super().__init__("", label)
        rows = rows.reindex(columns=["name", "value", "low", "high", "colour"])
        rows = rows.reset_index(drop=True)
        self._reference = pg.InfiniteLine(reference or 0)
        self._reference.setVisible(reference is not None)
        self.addItem(self._reference)
        self._marks = {}
        for colour, own in rows.groupby("colour"):
            bounded = own.dropna(subset=["low", "high"])
            ends = bounded[["low", "high"]].to_numpy(dtype=float).ravel()
            intervals = self.plot(ends, np.repeat(bounded.index.to_numpy(), 2), connect="pairs")
            points = pg.ScatterPlotItem(own["value"].tolist(), own.index.tolist(), size=9, pen=None)
            self.addItem(points)
            self._marks[colour] = intervals, points
        names = [shortened(name) for name in rows["name"]]
        self.getAxis("left").setTicks([list(enumerate(names))])
        # Left to itself, the axis makes room only after it has painted once without the names.
        self.getAxis("left").setWidth(
            max(map(QFontMetrics(self.font()).horizontalAdvance, names)) + 16
        )
        self.invertY()
        self.setYRange(-0.6, len(rows) - 0.4, padding=0)
        figures = rows[["value", "low", "high"]].to_numpy(dtype=float).ravel()
        reach = [*figures[np.isfinite(figures)], reference or 0]
        self.setXRange(min(reach), max(reach), padding=0.08)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._reference.setPen(dashed(colours.disabled))
        for name, (intervals, points) in self._marks.items():
            intervals.setPen(pg.mkPen(getattr(colours, name), width=2))
            points.setBrush(getattr(colours, name))


def interval_plot(
    title: str, rows: pd.DataFrame, label: str, reference: float | None = None
) -> QBoxLayout | None:
    """`rows` has name, value, colour (a field of Colours), and perhaps low and high."""
    rows = rows.dropna(subset="value")
    if rows.empty:
        return None
    plot = Plot(title, IntervalAxes(rows, label, reference))
    plot.setMinimumHeight(15 * len(rows) + 70)
    return column(ElidedLabel(title, "strong"), plot, grow=plot, gap=0)


def side_by_side(*plots: QBoxLayout | None) -> QBoxLayout:
    layout = row(gap=18)
    for plot in filter(None, plots):
        layout.addLayout(plot, 1)
    return layout


def shortened(name: str, longest: int = LONGEST_NAME) -> str:
    """Cut in the middle, since long names tend to differ at one end or the other."""
    kept = (longest - 1) // 2
    return name if len(name) <= longest else f"{name[:kept]}…{name[-kept:]}"
