"""Editing the sheet as one would a spreadsheet."""

import csv
import io
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QTableView, QWidget

from desktop_app.pages.plan.sheet import Place, Sheet
from desktop_app.pages.plan.sheet_model import SheetModel
from desktop_app.widgets.text_table import Index
from engine.errors import VoxlensError

Keys = QKeySequence.StandardKey
COLUMN_WIDTHS = (52, 200)


class _Typing(QStyledItemDelegate):
    typed = Signal()
    entered = Signal()

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        heading = index.model().headerData(index.column(), Qt.Orientation.Horizontal)
        editor.setAccessibleName(f"{heading}, row {index.row() + 1}")
        editor.textEdited.connect(self.typed)
        editor.returnPressed.connect(self.entered)
        return editor


class PlanGrid(QTableView):
    changed = Signal()
    """Also for each key typed into a cell, before the cell is left."""
    table_pasted = Signal(str)
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.cells = SheetModel(self)
        self.setModel(self.cells)
        self.setAccessibleName("Groups of the plan")
        self.setTabKeyNavigation(False)  # Tab must be able to leave the table.
        self.setWordWrap(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setStretchLastSection(True)
        header.setMinimumSectionSize(COLUMN_WIDTHS[0])
        header.setMaximumSectionSize(COLUMN_WIDTHS[1])
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for each in (header, self.verticalHeader()):
            each.setHighlightSections(False)
        typing = _Typing(self)
        self.setItemDelegate(typing)
        # Queued, as Qt's own commit of the cell is.
        typing.entered.connect(self._move_down, Qt.ConnectionType.QueuedConnection)
        for signal in (typing.typed, typing.closeEditor, self.cells.changed):
            signal.connect(self.changed)

    @property
    def draft(self) -> Sheet:
        """The sheet, with whatever is being typed."""
        editor = self._editor()
        return self.cells.sheet.with_cells({self.place: editor.text()} if editor else {})

    @property
    def place(self) -> Place:
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def finish_typing(self) -> Sheet:
        if editor := self._editor():
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
        return self.cells.sheet

    def mark(self, faults: dict[Place, str]) -> None:
        # Not by dataChanged, which would undo what is being typed.
        self.cells.faults = faults
        self.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        row, column = min(row, self.cells.rowCount() - 1), min(column, self.cells.columnCount() - 1)
        self.setCurrentIndex(self.cells.index(row, column))
        self.setFocus()

    def add_row(self) -> None:
        sheet = self.finish_typing()
        place = self.place[0] + 1 if self.currentIndex().isValid() else len(sheet.rows)
        self.cells.edit(sheet.with_new_row(place))
        self.go_to(place, 0)

    def remove_rows(self) -> None:
        sheet, place = self.finish_typing(), self.place
        self.cells.edit(sheet.without_rows({index.row() for index in self.selectedIndexes()}))
        self.go_to(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Keys.Paste):
            self._paste(QGuiApplication.clipboard().text())
        elif event.matches(Keys.Copy):
            self._copy()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            places = [(index.row(), index.column()) for index in self.selectedIndexes()]
            self.cells.edit(self.cells.sheet.with_cells(dict.fromkeys(places, "")))
        else:
            super().keyPressEvent(event)

    def _move_down(self) -> None:
        row, column = self.place
        self.go_to(row + 1, column)

    def _editor(self) -> QLineEdit | None:
        editor = self.indexWidget(self.currentIndex())
        return editor if isinstance(editor, QLineEdit) else None

    def _copy(self) -> None:
        rows: dict[int, list[str]] = {}
        for index in sorted(self.selectedIndexes()):
            rows.setdefault(index.row(), []).append(index.data())
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows.values())
        QGuiApplication.clipboard().setText(text.getvalue())

    def _paste(self, text: str) -> None:
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), "excel-tab"))
        except csv.Error:
            self.refused.emit(VoxlensError("That is not a table. Copy cells from a spreadsheet."))
            return
        if _has_header(rows):
            self.table_pasted.emit(text)
            return
        sheet, (top, left) = self.cells.sheet, self.place
        if (width := max(map(len, rows), default=0)) > (room := len(sheet.columns) - left):
            self.refused.emit(
                VoxlensError(
                    f"You pasted {width} columns where there is room for {room}. Start further "
                    "left, add a column, or copy the table with its header row."
                )
            )
            return
        texts = {
            (row, column): cell
            for row, cells in enumerate(rows, top)
            for column, cell in enumerate(cells, left)
        }
        self.cells.edit(sheet.with_cells(texts))
        self.go_to(top, left)


def _has_header(rows: list[list[str]]) -> bool:
    """Words alone, above a row with figures."""
    has_digits = [any(map(str.isdigit, "".join(row))) for row in rows[:2]]
    return has_digits == [False, True] and len(rows[0]) > 1 and all(rows[0])
