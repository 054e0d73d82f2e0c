"""The figures that the verdict rests on, and the two pictures to look at first."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import pandas as pd
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from desktop_app.jobs.building import Building
from desktop_app.pages.evaluate.views.interval_plot import interval_plot, side_by_side
from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.widgets.blocks import conclusion, drawn, tiles
from desktop_app.widgets.controls import Label
from desktop_app.widgets.curves import RocAxes, curve_key
from desktop_app.widgets.layout import column, panel, row, scrolling
from desktop_app.widgets.plot import Plot
from engine.evaluation.target import TargetKind
from engine.reports import wording
from engine.reports.results import Results
from engine.reports.sections.plain_words import reading
from engine.reports.sections.summary import verdict
from engine.reports.selection import headline_groups

MOST_ROWS = 12
PLOT_HEIGHT = 270
CHANCE_AUC = 0.5


def overview_tab(results: Results) -> Tab:
    return "Overview", partial(_view, results)


def _view(results: Results) -> QWidget:
    plots = side_by_side()
    figures = tiles(conclusion(verdict(results)).figures)
    # Beside wrapped words, Qt would give the plots the height that they like, and scroll.
    fitted = panel(plots)
    fitted.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
    fitted.setMinimumHeight(PLOT_HEIGHT)
    layout = column(figures, *drawn(reading(results)), fitted, grow=fitted, gap=12)
    layout.setContentsMargins(6, 12, 6, 0)
    view = scrolling(layout, "Overview")
    Building(view, map(partial(plots.addLayout, stretch=1), filter(None, _plots(results))))
    return view


def _plots(results: Results) -> Iterator[QBoxLayout | None]:
    yield _roc(results) or _comparison(results)
    yield _groups(results) or _rates(results)


def _roc(results: Results) -> QBoxLayout | None:
    roc = results.assessment.roc
    if roc.empty:
        return None
    axes = RocAxes()
    axes.show_roc(roc)
    plot = Plot("ROC curves of the model and the confounds", axes)
    key = curve_key(*roc["curve"].unique())
    return column(row(Label("ROC curve", "strong"), key), plot, grow=plot, gap=0)


def _comparison(results: Results) -> QBoxLayout | None:
    assessment = results.assessment
    estimates = assessment.metrics | assessment.benchmark
    rows = [
        {"name": wording.metric_name(key), "colour": colour, **asdict(estimates[key])}
        for name in assessment.benchmark
        for key, colour in ((name.removeprefix("c_"), "blue"), (name, "orange"))
        if key in estimates
    ]
    errors = results.target.kind is TargetKind.NUMBER
    label = f"{'Error' if errors else 'Value'} with 95% interval ({0 if errors else 1} is best)"
    title = f"{wording.benchmark_name(results)} (c-)"
    if assessment.metrics:
        title = f"The model beside {title.lower()}"
    return interval_plot(title, pd.DataFrame(rows), label) if rows else None


def _groups(results: Results) -> QBoxLayout | None:
    groups, which = _largest(headline_groups(results).dropna(subset="value"))
    names = [f"{group.confound}: {group.group}" for group in groups.itertuples()]
    metric = wording.headline_metric(results.target)
    is_auc = metric == "auc"
    return interval_plot(
        f"The model within {which}",
        groups.assign(name=names, colour="blue"),
        f"{wording.metric_name(metric)} with 95% interval{' (0.5 is chance)' * is_auc}",
        CHANCE_AUC if is_auc else None,
    )


def _rates(results: Results) -> QBoxLayout | None:
    cells, which = _largest(results.assessment.cells.dropna(subset="rate"))
    rows = cells.assign(name=cells["cell"], value=cells["rate"], colour="orange")
    return interval_plot(f"The label in {which}", rows, wording.rate_name(results.target))


def _largest(groups: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    if len(groups) <= MOST_ROWS:
        return groups, "each group"
    which = f"the {MOST_ROWS} largest of {len(groups):,} groups"
    return groups.nlargest(MOST_ROWS, "speakers").sort_index(), which
