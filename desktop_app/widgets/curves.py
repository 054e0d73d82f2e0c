"""A model's curves against those of the confounds alone, and chance."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from desktop_app.theme.colours import Colours
from desktop_app.widgets.legend import legend
from desktop_app.widgets.plot import Axes, dashed

if TYPE_CHECKING:
    import pandas as pd

KEY = {
    "model": ("minus-thick", "blue", "Model"),
    "confounds": ("dots-horizontal", "orange", "Confounds alone"),
    "chance": ("dots-horizontal", "disabled", "Chance"),
}


class CurveAxes(Axes):
    """Both axes run from 0 to 1."""

    def __init__(self, left: str, bottom: str, tick: float) -> None:
        super().__init__(left, bottom)
        self.lines = {name: self.plot(antialias=True) for name in reversed(KEY)}
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.055)
        for side in ("left", "bottom"):
            self.getAxis(side).setTickSpacing(levels=[(tick, 0)])

    def show_curves(self, curves: pd.DataFrame, across: str, up: str) -> None:
        for name, points in curves.groupby("curve"):
            self.lines[name].setData(*points[[across, up]].to_numpy(dtype=float).T)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self.lines["chance"].setPen(
            pg.mkPen(colours.disabled, width=1.5, style=Qt.PenStyle.DotLine)
        )
        self.lines["confounds"].setPen(dashed(colours.orange, 2))
        self.lines["model"].setPen(pg.mkPen(colours.blue, width=2.5))


class RocAxes(CurveAxes):
    def __init__(self) -> None:
        super().__init__("Positives found (sensitivity)", "False alarms (1 − specificity)", 0.2)
        self.lines["chance"].setData([0, 1], [0, 1])

    def show_roc(self, roc: pd.DataFrame) -> None:
        self.show_curves(roc, "fpr", "tpr")


def curve_key(*names: str) -> QBoxLayout:
    return legend(*(entry for name, entry in KEY.items() if name in names))
