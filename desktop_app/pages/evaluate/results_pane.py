"""A result: the verdict first, then a tab for each view.

This module and its views word things as the report does, which needs pandas. They are imported
with the first result, not at start-up.
"""

from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.pages.evaluate.views.exclusions import exclusions_tab
from desktop_app.pages.evaluate.views.findings import findings_tab
from desktop_app.pages.evaluate.views.groups import groups_tab
from desktop_app.pages.evaluate.views.overview import overview_tab
from desktop_app.pages.evaluate.views.verdict import VerdictView
from desktop_app.widgets.layout import Card, column
from engine.reports.results import Results

TABS = (overview_tab, groups_tab, findings_tab, exclusions_tab)
"""Each makes a title and a widget of a result, or None where it has nothing to show."""


class ResultsPane(QWidget):
    def __init__(self, results: Results) -> None:
        super().__init__()
        self.verdict = VerdictView(results)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the result")
        for make in TABS:
            if tab := make(results):
                title, widget = tab
                self.tabs.addTab(widget, title)
        details = Card(column(self.tabs), margin=8)
        self.setLayout(column(self.verdict, details, grow=details))
