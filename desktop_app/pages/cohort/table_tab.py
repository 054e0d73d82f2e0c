"""A table with its filter above it, and a line about the current row below."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QWidget

from desktop_app.pages.cohort.questions import ask_column_to_remove, ask_new_column
from desktop_app.pages.cohort.table import CohortTable
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.controls import Button, ElidedLabel, Label, set_style, text_field
from desktop_app.widgets.layout import Part, column, row
from engine.phrases import counted
from engine.study.store.people import Scope

TYPING_PAUSE_MS = 120
FILTER_HINT = "Filter by words, or by sex=female age>50"
FILTER_HELP = (
    "<qt>A row must fit every word and term. Terms take =, !=, &gt;, &lt;, &gt;= and &lt;=. "
    'Write site=a|b for either value, age="" for blanks, and quotes around spaces.</qt>'
)


def tab_layout(*parts: Part, grow: Part) -> QBoxLayout:
    layout = column(*parts, grow=grow, gap=8)
    layout.setContentsMargins(6, 10, 6, 0)
    return layout


class TableTab(QWidget):
    def __init__(self, scope: Scope, work: StudyWork, buttons: Sequence[Button]) -> None:
        """`scope` is what a row shows."""
        super().__init__()
        self._noun, open_study = str(scope), work.open_study
        self.table = CohortTable(f"{scope}s".capitalize(), work)
        self.filter = text_field(f"Filter {scope}s", placeholder=FILTER_HINT)
        self.filter.setToolTip(FILTER_HELP)
        self.count = Label(role="muted")
        self.detail = ElidedLabel(role="muted")
        self._add = Button(
            "Add column…",
            lambda: ask_new_column(self, open_study, scope),
            "table-column-plus-after",
        )
        self._remove_column = Button(
            "Remove column…", lambda: ask_column_to_remove(self, work), "table-column-remove"
        )
        tools = row(self.filter, self._add, self._remove_column, *buttons, grow=self.filter, gap=8)
        foot = row(self.detail, self.count, grow=self.detail)
        self.setLayout(tab_layout(tools, self.table, foot, grow=self.table))

        pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        pause.timeout.connect(self._apply_filter)
        self.filter.textChanged.connect(lambda: pause.start())
        self.filter.returnPressed.connect(self.table.setFocus)
        QShortcut(QKeySequence.StandardKey.Find, self, self.filter.setFocus)
        for signal in (self.table.content.modelReset, self.table.content.dataChanged):
            signal.connect(self.show_state)
        self.table.position_changed.connect(self.show_state)

    def set_editable(self, editable: bool) -> None:
        self.table.content.editable = editable
        self._add.setEnabled(editable)
        self._remove_column.setEnabled(editable)
        self.show_state()

    def show_state(self) -> None:
        rows = self.table.content
        everything = counted(len(rows.records), self._noun)
        some = len(rows.shown) < len(rows.records)
        words = f"{len(rows.shown):,} of {everything}" if some else everything
        if (selected := len(self.table.selected)) > 1:
            words = f"{selected:,} selected  ·  {words}"
        self.count.setText(words)
        nothing = "Nothing fits the filter." if some and not rows.shown else ""
        self.detail.setText(rows.complaint or nothing or self.describe())
        set_style(self.detail, "role", "alert" if rows.complaint else "muted")

    def describe(self) -> str:
        editable = self.table.content.editable
        return "Type or press F2 to change a cell, in every selected row." if editable else ""

    def _apply_filter(self) -> None:
        self.table.content.set_filter(self.filter.text())
