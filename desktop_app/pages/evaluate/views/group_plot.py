"""The headline metric within each group, with its interval."""

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtWidgets import QBoxLayout

from desktop_app.theme.colours import Colours
from desktop_app.widgets.controls import ElidedLabel
from desktop_app.widgets.layout import column
from desktop_app.widgets.plot import Axes, Plot, dashed
from engine.reports.results import Results
from engine.reports.selection import headline_groups
from engine.reports.wording import headline_metric, metric_name

MOST_GROUPS = 12
LONGEST_NAME = 24
CHANCE_AUC = 0.5


class GroupAxes(Axes):
    def __init__(self, groups: pd.DataFrame, metric: str) -> None:
        is_auc = metric == "auc"
        chance_note = " (0.5 is chance)" if is_auc else ""
        super().__init__("", f"{metric_name(metric)} with 95% interval{chance_note}")
        values, lows, highs = groups[["value", "low", "high"]].to_numpy(dtype=float).T
        places = np.arange(len(groups))
        ends = np.column_stack([lows, highs]).ravel()
        known = np.repeat(np.isfinite(lows) & np.isfinite(highs), 2)
        self._intervals = self.plot(ends[known], np.repeat(places, 2)[known], connect="pairs")
        self._points = pg.ScatterPlotItem(values, places, size=9, pen=None)
        self._chance = pg.InfiniteLine(CHANCE_AUC)
        self._chance.setVisible(is_auc)
        self.addItem(self._chance)
        self.addItem(self._points)
        names = [_shortened(f"{row.confound}: {row.group}") for row in groups.itertuples()]
        self.getAxis("left").setTicks([list(enumerate(names))])
        self.invertY()
        self.setYRange(-0.6, len(groups) - 0.4, padding=0)
        reach = [*values, *ends, *((CHANCE_AUC, 1) if is_auc else (0,))]
        self.setXRange(np.nanmin(reach), np.nanmax(reach), padding=0.08)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._chance.setPen(dashed(colours.disabled))
        self._intervals.setPen(pg.mkPen(colours.blue, width=2))
        self._points.setBrush(colours.blue)


def group_plot(results: Results) -> QBoxLayout | None:
    groups = headline_groups(results).dropna(subset="value")
    if groups.empty:
        return None
    title = "The model within each group"
    if len(groups) > MOST_GROUPS:
        title = f"The model within the {MOST_GROUPS} largest of {len(groups)} groups"
        groups = groups.nlargest(MOST_GROUPS, "speakers").sort_index()
    plot = Plot(title, GroupAxes(groups, headline_metric(results.target)))
    return column(ElidedLabel(title, "strong"), plot, grow=plot, gap=0)


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
