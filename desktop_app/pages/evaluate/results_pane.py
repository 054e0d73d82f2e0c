"""A result: the verdict first, then a tab for each view.

This module and its views word things as the report does, which needs pandas. They are imported
with the first result, not at start-up.
"""

from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.pages.evaluate.views.controls import controls_tab
from desktop_app.pages.evaluate.views.embedding_map import map_tab
from desktop_app.pages.evaluate.views.exclusions import exclusions_tab
from desktop_app.pages.evaluate.views.overview import overview_tab
from desktop_app.pages.evaluate.views.performance import performance_tab
from desktop_app.pages.evaluate.views.remedies import remedies_tab
from desktop_app.pages.evaluate.views.report_tabs import (
    confounds_tab,
    findings_tab,
    groups_tab,
    methods_tab,
)
from desktop_app.pages.evaluate.views.verdict import VerdictView
from desktop_app.widgets.controls import Label
from desktop_app.widgets.layout import Card, column
from engine.reports.results import Results

TABS = (overview_tab, findings_tab, performance_tab, confounds_tab, groups_tab, controls_tab)
"""Each makes a `Tab` of a result."""
ASKING_TABS = (remedies_tab, map_tab)
"""These take the follow-ups too."""
LAST_TABS = (methods_tab, exclusions_tab)
LEADS = {
    "Performance": "Under each figure is the range in which the truth probably lies. Figures that "
    "the confounds alone come close to say little about the voice. A fold is one part of the "
    "cohort, tested by itself.",
    "Confounds": "The better a confound does here, the easier it is for a model to score well "
    "without hearing the condition. For a c-AUC, 0.5 is harmless. A cell is a group of people "
    "who are alike in the confounds.",
    "Groups": "A model that hears the condition does about as well within each group as overall. "
    "One that hears only age, say, falls towards chance within each age band.",
}
"""What to look for in a tab, for a reader with no statistics."""


class ResultsPane(QWidget):
    def __init__(self, results: Results, follow_ups: FollowUps) -> None:
        super().__init__()
        self.follow_ups = follow_ups
        follow_ups.setParent(self)
        self.verdict = VerdictView(results, follow_ups)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the result")
        views = [
            *(make(results) for make in TABS),
            *(make(results, follow_ups) for make in ASKING_TABS),
            *(make(results) for make in LAST_TABS),
        ]
        self._builders = dict(filter(None, views))
        for title in self._builders:
            self.tabs.addTab(QWidget(), title)
        # Built all at once, the plots would hold the window up for half a second.
        self.tabs.currentChanged.connect(self._build)
        self._build(0)
        details = Card(column(self.tabs), margin=8)
        self.setLayout(column(self.verdict, details, grow=details))

    @property
    def titles(self) -> list[str]:
        return list(self._builders)

    def go_to(self, title: str) -> None:
        if title in self.titles:
            self.tabs.setCurrentIndex(self.titles.index(title))
            self.tabs.setFocus()

    def _build(self, place: int) -> None:
        if (holder := self.tabs.widget(place)) and not holder.layout():
            title = self.titles[place]
            leads = [_lead(LEADS[title])] if title in LEADS else []
            view = self._builders[title]()
            holder.setLayout(column(*leads, view, grow=view, gap=0))


def _lead(words: str) -> Label:
    label = Label(words, "muted", wrap=True)
    label.setContentsMargins(10, 10, 8, 0)
    return label
