"""Charts of curves: a binary model over its thresholds, and spectra."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.reports import palette
from engine.reports.canvas import add_panel, new_figure
from engine.reports.wording import metric_name

# Dashes differ as well as colours, for print in grey.
_LINES: dict[str, dict[str, Any]] = {
    "model": {"color": palette.MODEL, "zorder": 4},
    "confounds": {"color": palette.CONFOUNDS, "dashes": (4, 1.5)},
    "chance": {"color": palette.CHANCE, "dashes": (1.5, 2), "linewidth": 1},
}
_OCTAVES = (125, 250, 500, 1000, 2000, 4000)
_RATE_TICKS = (0, 0.5, 1)
_RATE_LIMITS = (-0.015, 1.015)


def draw_roc(roc: pd.DataFrame, legend: Mapping[str, str]) -> Figure:
    figure = new_figure(2.9)
    panel = add_panel(figure, 1.3, 0.42, 2.4, 2.4)
    for curve, points in roc.groupby("curve", sort=False):
        panel.plot(points["fpr"], points["tpr"], label=legend[curve], **_LINES[curve])
    panel.plot((0, 1), (0, 1), label=legend["chance"], **_LINES["chance"])
    panel.set(xlim=_RATE_LIMITS, xticks=_RATE_TICKS)
    panel.set_xlabel("False alarms (1 − specificity)")
    panel.set_ylabel("Positives found (sensitivity)")
    _rate_axis(panel)
    figure.legend(loc="center left", bbox_to_anchor=(0.57, 0.55), labelspacing=1.3)
    return figure


def draw_thresholds(thresholds: pd.DataFrame, legend: Mapping[str, str]) -> Figure:
    figure = new_figure(2.35)
    for position, (metric, curves) in enumerate(thresholds.groupby("metric", sort=False)):
        panel = add_panel(figure, 0.48 + 2.16 * position, 0.7, 1.9, 1.4)
        for curve, points in curves.groupby("curve", sort=False):
            panel.plot(points["threshold"], points["value"], label=legend[curve], **_LINES[curve])
        panel.set(title=metric_name(metric), xlabel="Threshold")
        panel.margins(x=0)
        panel.locator_params("x", nbins=2)
        _rate_axis(panel)
        panel.tick_params(labelleft=position == 0)
    figure.axes[0].set_ylabel("Value (1 is best)")
    figure.legend(handles=figure.axes[0].lines, loc="lower center", ncols=len(_LINES))
    return figure


def draw_noise_floors(floors: pd.DataFrame, target: str) -> Figure:
    figure = new_figure(2.3)
    panel = add_panel(figure, 0.6, 0.42, 4.3, 1.8)
    styles = zip(palette.CATEGORIES, palette.MARKERS, strict=True)
    groups = list(floors.groupby("group", sort=False))[: len(palette.CATEGORIES)]
    lines = [
        panel.plot(own["hz"], own["level_db"], color=colour, marker=marker, markersize=3)[0]
        for (_, own), (colour, marker) in zip(groups, styles, strict=False)
    ]
    panel.set(xscale="log", xlabel="Frequency (Hz)", ylabel="Level (dB below full scale)")
    panel.set_xticks(_OCTAVES, [f"{hz:,}" for hz in _OCTAVES])
    panel.minorticks_off()
    panel.grid()
    names = [str(group)[:24] for group, _ in groups]
    figure.legend(lines, names, title=target[:24], loc="center left", bbox_to_anchor=(0.74, 0.55))
    return figure


def _rate_axis(panel: Axes) -> None:
    panel.set(ylim=_RATE_LIMITS, yticks=_RATE_TICKS)
    panel.grid()
