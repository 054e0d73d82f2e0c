"""Where an import or a merge disagreed with the study, side by side."""

from functools import partial

from PySide6.QtWidgets import QHeaderView, QWidget

from desktop_app.jobs import study_tasks
from desktop_app.pages.cohort.table_tab import tab_layout
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.controls import Button, ElidedLabel
from desktop_app.widgets.layout import row
from desktop_app.widgets.question import Question
from desktop_app.widgets.text_table import TextTable
from engine.phrases import counted
from engine.study.store.annotations import Layer
from engine.study.store.conflicts import Conflict

HEADINGS = ("Whose, and what", "Ours, in this study", "Theirs", "From")


class ConflictsTab(QWidget):
    def __init__(self, work: StudyWork) -> None:
        super().__init__()
        self._work = work
        self._conflicts: list[Conflict] = []
        self.table = TextTable("Conflicts", lines=2)
        self.table.setWordWrap(True)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._buttons = [
            Button("Keep ours", partial(self._settle_selected, False), keys="Alt+Left"),
            Button("Take theirs", partial(self._settle_selected, True), keys="Alt+Right"),
            Button("Keep all of ours…", partial(self._settle_all, False)),
            Button("Take all of theirs…", partial(self._settle_all, True)),
        ]
        advice = ElidedLabel("Ours stands until you choose. A choice cannot be undone.", "muted")
        tools = row(advice, *self._buttons, grow=advice, gap=8)
        self.setLayout(tab_layout(tools, self.table, grow=self.table))

    def show_study(self) -> None:
        self._show(self._work.conflicts)

    def set_editable(self, editable: bool) -> None:
        for button in self._buttons:
            button.setEnabled(editable)

    def _show(self, conflicts: list[Conflict]) -> None:
        if conflicts != self._conflicts:
            place, self._conflicts = self.table.currentIndex().row(), conflicts
            rows = [(each.place, *each.in_words(), each.source) for each in conflicts]
            self.table.show_rows(HEADINGS, rows)
            self.table.selectRow(max(0, min(place, len(rows) - 1)))

    def _settle_selected(self, take_theirs: bool) -> None:
        open_study, places = self._work.open_study, self.table.selectionModel().selectedRows()
        chosen = [self._conflicts[each.row()] for each in places]
        assert open_study.study
        if open_study.attempt(partial(study_tasks.settle, open_study.study, chosen, take_theirs)):
            self._show([each for each in self._conflicts if each not in chosen])
            for conflict in chosen:
                if isinstance(conflict.subject, Layer):
                    open_study.layer_changed.emit(conflict.subject)
            open_study.cohort_changed.emit()

    def _settle_all(self, take_theirs: bool) -> None:
        chosen = self._conflicts
        verb, loser = ("Take theirs", "Our") if take_theirs else ("Keep ours", "Their")
        heading = f"{verb} in {counted(len(chosen), 'conflict')}?"
        Question(self, heading, f"{loser} side of each is dropped. This cannot be undone.").ask(
            "Settle them all", partial(self._work.settle, chosen, take_theirs), "danger"
        )
