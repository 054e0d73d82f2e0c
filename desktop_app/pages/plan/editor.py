"""The table of groups, with the buttons that reshape it."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu

from desktop_app.pages.plan.grid import PlanGrid
from desktop_app.widgets.controls import Button, Label, menu_button
from desktop_app.widgets.layout import STRETCH, Card, column, row
from desktop_app.widgets.question import ask_name

ADVICE = "Prevalence is the percentage of a group who are cases. You can paste from a spreadsheet."


class PlanEditor(Card):
    def __init__(self) -> None:
        super().__init__(margin=10)
        self.grid = PlanGrid()
        self._cells = self.grid.cells
        self.columns = QMenu(self)
        self.columns.addAction("&Add a column…", self._add_column)
        self._rename = self.columns.addAction("Re&name this column…", self._rename_column)
        self._remove = self.columns.addAction("&Remove this column", self._remove_column)
        self.columns.aboutToShow.connect(self._enable_column_actions)
        history = self._cells.history
        undo = Button("Undo", self._undo, "undo", "quiet")
        redo = Button("Redo", history.redo, "redo", "quiet")
        for button, possible in ((undo, history.canUndoChanged), (redo, history.canRedoChanged)):
            button.setEnabled(False)
            possible.connect(button.setEnabled)
        tools = row(
            Button("Add a group", self.grid.add_row, "plus"),
            menu_button("Columns", "table-column", self.columns),
            STRETCH,
            Button("Remove the selected groups", self.grid.remove_rows, "delete-outline", "quiet"),
            undo,
            redo,
            gap=6,
        )
        self.fill(column(tools, self.grid, Label(ADVICE, "muted", wrap=True), grow=self.grid))

    def _undo(self) -> None:
        self.grid.finish_typing()
        self._cells.history.undo()

    def _enable_column_actions(self) -> None:
        defining = self._cells.sheet.size_column
        chosen = 0 <= self.grid.currentIndex().column() < defining
        self._rename.setEnabled(chosen)
        self._remove.setEnabled(chosen and defining > 1)

    def _add_column(self) -> None:
        sheet = self.grid.finish_typing()

        def add(name: str) -> None:
            self._cells.edit(sheet.with_new_column(name))
            self.grid.go_to(0, sheet.size_column)

        self._ask_name("Add a column", "Add", add)

    def _rename_column(self) -> None:
        sheet, at = self.grid.finish_typing(), self.grid.place[1]

        def rename(name: str) -> None:
            self._cells.edit(sheet.with_column_named(at, name))

        self._ask_name("Rename the column", "Rename", rename, sheet.columns[at])

    def _remove_column(self) -> None:
        self._cells.edit(self.grid.finish_typing().without_column(self.grid.place[1]))

    def _ask_name(self, title: str, verb: str, take: Callable[[str], None], old: str = "") -> None:
        def take_tidied(typed: str) -> None:
            if name := " ".join(typed.replace("_", " ").split()):
                take(name)

        words = "What it says about a group, such as site or education."
        ask_name(self, title, words, verb, take_tidied, old)
