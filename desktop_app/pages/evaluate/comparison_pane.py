"""Several recipes, ranked. Imported with the first comparison, as the results pane is."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTableView, QWidget

from desktop_app.pages.evaluate.views.interval_plot import interval_plot
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.blocks import WholeTable, announce, block_page, conclusion, drawn
from desktop_app.widgets.controls import Button, ElidedLabel, Label
from desktop_app.widgets.layout import Card, column, panel, row
from engine.reports import document
from engine.reports.results import Results
from engine.reports.sections import comparison as sections
from engine.reports.sections.study import size_in_words

COLUMNS = 5
"""What fits a small laptop. The other metrics are in each recipe's results."""
PLOT_ROW_HEIGHT, PLOT_MARGIN = 24, 90


class ComparisonPane(QWidget):
    opened = Signal(int)
    """A place in the ranking, from 0."""

    def __init__(self, results: Results, place: int = 0) -> None:
        super().__init__()
        assert results.comparison
        self.banner = Banner(dismissible=False)
        announce(self.banner, conclusion(sections.outcome(results)))
        ranking = next(b for b in sections.ranking(results) if isinstance(b, document.Table))
        rows = [cells[:COLUMNS] for cells in ranking.rows]
        self.table = WholeTable(replace(ranking, header=ranking.header[:COLUMNS], rows=rows))
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.selectRow(place)
        self.table.activated.connect(self._open)
        facts = ElidedLabel(
            f"Predicting {results.target.name} in {results.cohort}: {size_in_words(results)}.",
            "muted",
        )
        tools = row(facts, Button("Open its results", self._open, "chevron-right"), grow=facts)
        tools.setContentsMargins(8, 0, 0, 0)
        page = block_page(
            "The ranking",
            *drawn(sections.cautions(results)),
            column(
                Label(ranking.caption, "strong"),
                self.table,
                Label(ranking.note, "muted", wrap=True),
                gap=2,
            ),
            self._plot(results),
        )
        details = Card(column(tools, page, grow=page, gap=0), margin=8)
        self.setLayout(column(self.banner, details, grow=details))

    def _plot(self, results: Results) -> QWidget | None:
        assert results.comparison
        rows = sections.difference_rows(results.comparison)
        if rows.empty:
            return None
        rows["name"] = rows["label"]
        rows["colour"] = rows["hollow"].map({True: "muted", False: "accent"})
        title = "How far each is behind the best. An interval that reaches 0 shows no difference."
        if not (
            layout := interval_plot(title, rows, sections.difference_name(results.comparison), 0)
        ):
            return None
        plot = panel(layout)
        plot.setFixedHeight(PLOT_ROW_HEIGHT * len(rows) + PLOT_MARGIN)
        return plot

    def _open(self) -> None:
        self.opened.emit(self.table.currentIndex().row())
