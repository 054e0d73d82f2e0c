"""Charts of curves: a binary model over its thresholds, and spectra."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.reports import palette
from engine.reports.drawing.axis import Axis, limits_around
from engine.reports.drawing.legend import Key, legend_below, legend_beside
from engine.reports.drawing.panel import Panel
from engine.reports.drawing.shapes import WIDTH, Drawing, Marker, Pen, on_one_line
from engine.reports.wording import metric_name

# Dashes differ as well as colours, for print in grey.
_PENS = {
    "model": Pen(palette.MODEL),
    "confounds": Pen(palette.CONFOUNDS, dashes=(6, 2.25)),
    "chance": Pen(palette.CHANCE, 1, (1.5, 2)),
}
_OCTAVES = (125, 250, 500, 1000, 2000, 4000)
_RATES = Axis(-0.015, 1.015, [(0, "0.0"), (0.5, "0.5"), (1, "1.0")])


def draw_roc(roc: pd.DataFrame, legend: Mapping[str, str]) -> Drawing:
    drawing = Drawing(2.9)
    across = replace(_RATES, label="False alarms (1 − specificity)")
    up = replace(_RATES, label="Positives found (sensitivity)")
    panel = Panel(drawing, 1.3, 0.42, 2.4, 2.4, across, up)
    panel.frame()
    panel.line((0, 1), (0, 1), _PENS["chance"])
    _curves(panel, roc, "fpr", "tpr")
    keys = [Key(legend[curve], _PENS[curve]) for curve in [*roc["curve"].unique(), "chance"]]
    legend_beside(drawing, keys, 3.98, 1.6, 0.16)
    return drawing


def draw_thresholds(thresholds: pd.DataFrame, legend: Mapping[str, str]) -> Drawing:
    drawing = Drawing(2.35)
    across = replace(_RATES, low=0, high=1, label="Threshold")
    up = replace(_RATES, label="Value (1 is best)")
    for position, (metric, curves) in enumerate(thresholds.groupby("metric", sort=False)):
        panel = Panel(drawing, 0.48 + 2.16 * position, 0.7, 1.88, 1.4, across, up)
        panel.frame(metric_name(metric))
        _curves(panel, curves, "threshold", "value")
        up = replace(_RATES, ticks=[(value, "") for value, _ in _RATES.ticks])
    keys = [[Key(legend[curve], _PENS[curve])] for curve in thresholds["curve"].unique()]
    legend_below(drawing, keys, WIDTH / 2, 0.24)
    return drawing


def draw_noise_floors(floors: pd.DataFrame, target: str) -> Drawing:
    drawing = Drawing(2.3)
    floors = floors[floors["group"].isin(floors["group"].unique()[: len(palette.CATEGORIES)])]
    ticks = [(np.log(hz), f"{hz:,}") for hz in _OCTAVES]
    across = Axis(*limits_around(np.log(floors["hz"]), np.log(_OCTAVES)), ticks, "Frequency (Hz)")
    up = Axis.between(*limits_around(floors["level_db"]), "Level (dB below full scale)")
    panel = Panel(drawing, 0.6, 0.42, 4.3, 1.8, across, up)
    panel.frame()
    keys = []
    groups = floors.groupby("group", sort=False)
    for (group, own), colour, shape in zip(
        groups, palette.CATEGORIES, palette.MARKERS, strict=False
    ):
        pen, marker = Pen(colour), Marker(colour, 4, shape)
        panel.line(np.log(own["hz"]), own["level_db"], pen)
        panel.marks(np.log(own["hz"]), own["level_db"], marker)
        keys.append(Key(on_one_line(str(group)[:24]), pen, marker))
    legend_beside(drawing, keys, 5.1, 1.3, 0.04, on_one_line(target[:24]))
    return drawing


def _curves(panel: Panel, points: pd.DataFrame, x: str, y: str) -> None:
    """The model's goes on top."""
    for curve, pen in reversed(_PENS.items()):
        own = points[points["curve"] == curve]
        panel.line(own[x], own[y], pen)
