"""The model's ROC curve against that of the confounds alone."""

import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from desktop_app.theme.colours import Colours
from desktop_app.widgets.controls import Label
from desktop_app.widgets.layout import column, row
from desktop_app.widgets.legend import legend
from desktop_app.widgets.plot import Axes, Plot, dashed
from engine.reports.results import Results

KEY = (("minus-thick", "blue", "Model"), ("dots-horizontal", "orange", "Confounds alone"))


class RocAxes(Axes):
    def __init__(self, roc: pd.DataFrame) -> None:
        super().__init__("Positives found (sensitivity)", "False alarms (1 − specificity)")
        self._chance = self.plot([0, 1], [0, 1], antialias=True)
        self.lines = {}
        for name in ("confounds", "model"):
            points = roc[roc["curve"] == name]
            x, y = (points[axis].to_numpy(dtype=float) for axis in ("fpr", "tpr"))
            self.lines[name] = self.plot(x, y, antialias=True)
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        for side in ("left", "bottom"):
            self.getAxis(side).setTickSpacing(levels=[(0.2, 0)])

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._chance.setPen(pg.mkPen(colours.disabled, style=Qt.PenStyle.DotLine))
        self.lines["confounds"].setPen(dashed(colours.orange, 2))
        self.lines["model"].setPen(pg.mkPen(colours.blue, width=2.5))


def roc_plot(results: Results) -> QBoxLayout | None:
    if results.assessment.roc.empty:
        return None
    plot = Plot("ROC curves of the model and the confounds", RocAxes(results.assessment.roc))
    return column(row(Label("ROC curve", "strong"), legend(*KEY)), plot, grow=plot, gap=0)
