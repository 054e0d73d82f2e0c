"""The model beside the benchmark: over thresholds, overall, and fold by fold."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, starmap

import pandas as pd
from PySide6.QtWidgets import QBoxLayout, QWidget

from desktop_app.jobs.building import Building
from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.widgets.blocks import block_page, drawn
from desktop_app.widgets.controls import Label
from desktop_app.widgets.curves import CurveAxes, curve_key
from desktop_app.widgets.layout import column, row
from desktop_app.widgets.plot import Plot
from engine.reports import wording
from engine.reports.document import Paragraph, Table
from engine.reports.results import Results
from engine.reports.sections import performance
from engine.reports.selection import MOST_ROWS

PLOT_HEIGHT = 200


def performance_tab(results: Results) -> Tab:
    return "Performance", partial(_view, results)


def _view(results: Results) -> QWidget:
    assessment = results.assessment
    tables = drawn(
        performance.overall(results), performance.over_folds(results), _each_fold(results)
    )
    curves = assessment.thresholds
    if assessment.metrics and not curves.empty and "model" not in set(curves["curve"]):
        # Scores on another scale have no curve, and what decides their figures is the threshold.
        return block_page("Performance", later=chain(drawn([Paragraph(results.scoring)]), tables))
    return block_page("Performance", later=chain(_thresholds(curves), tables))


def _thresholds(curves: pd.DataFrame) -> Iterator[QBoxLayout]:
    if curves.empty:
        return
    title, plots = Label("At each decision threshold", "strong"), row()
    by_metric = curves.groupby("metric", sort=False)
    Building(title, map(plots.addWidget, starmap(_plot, by_metric)))
    yield column(row(title, curve_key(*curves["curve"].unique())), plots, gap=0)


def _plot(metric: str, curves: pd.DataFrame) -> Plot:
    name = wording.metric_name(metric)
    axes = CurveAxes(name, "Threshold", 0.5)
    axes.show_curves(curves, "threshold", "value")
    plot = Plot(f"{name} at each threshold", axes)
    plot.setFixedHeight(PLOT_HEIGHT)
    return plot


def _each_fold(results: Results) -> Iterator[Table]:
    folds = results.assessment.folds
    if len(folds) < 2:
        return
    keys = [
        key
        for name in results.assessment.benchmark
        for key in (name.removeprefix("c_"), name)
        if key in folds
    ]
    yield Table(
        "Each fold.",
        ["Fold", "Speakers", *map(wording.metric_name, keys)],
        [
            [f"{fold['fold']}", f"{fold['speakers']:,}", *(wording.number(fold[k]) for k in keys)]
            for fold in folds.head(MOST_ROWS).to_dict("records")
        ],
        note=f"The first {MOST_ROWS} of {len(folds):,}." * (len(folds) > MOST_ROWS),
    )
