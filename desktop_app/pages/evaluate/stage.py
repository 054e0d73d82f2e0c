"""What fills the Evaluate page: a welcome, a result, or a ranking and its recipes' results."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.widgets.controls import Button, ElidedLabel
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.layout import column, panel, row

if TYPE_CHECKING:
    from desktop_app.pages.evaluate.comparison_pane import ComparisonPane
    from desktop_app.pages.evaluate.results_pane import ResultsPane
    from engine.reports.results import Results


class Stage(QStackedWidget):
    changed = Signal()

    def __init__(self, icon: str, briefing: QWidget, *starts: Button) -> None:
        super().__init__()
        self.results: Results | None = None
        """Those on show."""
        self.pane: ResultsPane | None = None
        self.ranking: ComparisonPane | None = None
        self._view: QWidget | None = None
        self._whole: Results | None = None
        self._has_audio = False
        self._place = self._asker = 0
        """In the ranking: the recipe last opened, and the one that last asked for a follow-up."""
        self._welcome = EmptyState(
            icon,
            "See what a model really hears",
            "The demo needs no microphone and no data: its voices are synthetic.\n\n"
            "With recordings, open or drop a CSV or Excel table that has a row for each: its "
            "file, its speaker and what to predict. A folder and a spreadsheet that do not yet "
            "match start on the Cohort page.\n\n"
            "With only a model’s scores, open a table that has a row for each person: the score, "
            "the true label, and facts such as age and sex. No audio is needed.",
            *starts,
        )
        self._waiting = briefing
        self.addWidget(self._welcome)
        self.addWidget(self._waiting)

    def welcome(self) -> None:
        self.clear()
        self.setCurrentWidget(self._welcome)

    def clear(self) -> None:
        self._whole = None
        self._put(None, None)

    def show_results(self, results: Results, has_audio: bool) -> None:
        self._whole, self._has_audio, self._place = results, has_audio, 0
        if results.comparison:
            self._show_ranking()
        else:
            self._show_one(0)

    def amend(self, tab: str, **parts: Any) -> None:
        """Add a follow-up's outcome to the result that asked for it, and show it."""
        assert self._whole
        if comparison := self._whole.comparison:
            standings = list(comparison.standings)
            asker = standings[self._asker]
            standings[self._asker] = replace(asker, results=replace(asker.results, **parts))
            parts = {} if self._asker else parts
            parts["comparison"] = replace(comparison, standings=tuple(standings))
        self._whole = replace(self._whole, **parts)
        self._show_one(self._asker).go_to(tab)

    def note_asker(self) -> str | None:
        """The recipe on show, if it is one of several. The next `amend` is of that one."""
        self._asker = self._place
        comparison = self._whole.comparison if self._whole else None
        return comparison.standings[self._place].recipe if comparison else None

    def _show_ranking(self) -> None:
        from desktop_app.pages.evaluate.comparison_pane import ComparisonPane

        assert self._whole
        ranking = ComparisonPane(self._whole, self._place)
        ranking.opened.connect(lambda place: self._show_one(place).tabs.setFocus())
        self._put(self._whole, ranking, ranking=ranking)
        ranking.table.setFocus()

    def _show_one(self, place: int) -> ResultsPane:
        from desktop_app.pages.evaluate.results_pane import ResultsPane

        assert self._whole
        self._place, comparison = place, self._whole.comparison
        results = comparison.standings[place].results if comparison else self._whole
        pane = ResultsPane(results, FollowUps(self._has_audio))
        view: QWidget = pane
        if comparison:
            own, count = comparison.standings[place], len(comparison.standings)
            name = ElidedLabel(f"{own.recipe}, ranked {own.rank} of {count}", "strong")
            back = Button(
                "Back to the ranking", self._show_ranking, "chevron-left", keys="Alt+Left"
            )
            view = panel(column(row(back, name, grow=name), pane, grow=pane))
        self._put(results, view, pane=pane)
        return pane

    def _put(
        self,
        results: Results | None,
        view: QWidget | None,
        pane: ResultsPane | None = None,
        ranking: ComparisonPane | None = None,
    ) -> None:
        self.setCurrentWidget(self._waiting)
        if self._view:
            self.removeWidget(self._view)
            self._view.deleteLater()
        self.results, self._view, self.pane, self.ranking = results, view, pane, ranking
        if view:
            self.setCurrentIndex(self.addWidget(view))
        self.changed.emit()
