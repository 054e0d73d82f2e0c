"""The two pictures to look at first, side by side."""

from PySide6.QtWidgets import QWidget

from desktop_app.pages.evaluate.views.group_plot import group_plot
from desktop_app.pages.evaluate.views.roc_plot import roc_plot
from desktop_app.widgets.layout import panel, row
from engine.reports.results import Results


def overview_tab(results: Results) -> tuple[str, QWidget] | None:
    plots = [plot for plot in (roc_plot(results), group_plot(results)) if plot]
    if not plots:
        return None
    layout = row(gap=18)
    layout.setContentsMargins(8, 10, 8, 0)
    for plot in plots:
        layout.addLayout(plot, 1)
    return "Overview", panel(layout)
