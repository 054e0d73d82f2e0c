"""The editable table. What is typed goes to that column of every selected row."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from desktop_app.pages.cohort.cell_edit import CellEdit
from desktop_app.pages.cohort.cells import Values
from desktop_app.pages.cohort.fields import Field, Record
from desktop_app.pages.cohort.table_model import CohortModel
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.controls import Choice
from desktop_app.widgets.text_table import WIDEST_COLUMN, Index, TextTable

Trigger = QTableView.EditTrigger
Select = QItemSelectionModel.SelectionFlag
SORT_KEYS = {"Alt+Up": Qt.SortOrder.AscendingOrder, "Alt+Down": Qt.SortOrder.DescendingOrder}


class CohortTable(TextTable):
    chosen = Signal(object)
    """This record, by Enter or a double click."""
    position_changed = Signal()

    def __init__(self, name: str, work: StudyWork) -> None:
        super().__init__(name)
        self.content = CohortModel(self)
        self.setModel(self.content)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setItemDelegate(_Editors(self, work))
        self.setEditTriggers(
            Trigger.EditKeyPressed | Trigger.AnyKeyPressed | Trigger.SelectedClicked
        )
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        # To draw itself, the header would otherwise ask about every selected row.
        header.setSelectionModel(QItemSelectionModel(self.content, self))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        for keys, order in SORT_KEYS.items():
            shortcut = QShortcut(QKeySequence(keys), self, partial(self._sort_here, order))
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.doubleClicked.connect(self._choose)
        self.selectionModel().selectionChanged.connect(self.position_changed)
        self.selectionModel().currentChanged.connect(self.position_changed)

    @property
    def current(self) -> Record | None:
        index = self.currentIndex()
        return self.content.shown[index.row()] if index.isValid() else None

    @property
    def selected(self) -> list[Record]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        places = {place for part in ranges for place in range(part.top(), part.bottom() + 1)}
        return [self.content.shown[place] for place in sorted(places)]

    def show_records(self, records: Sequence[Record], fields: Sequence[Field]) -> None:
        fresh = len(fields) != len(self.content.fields) or not self.content.records
        self.content.show_records(records, fields)
        if fresh:
            self._fit_columns()

    def go_to(self, row: int, heading: str) -> None:
        index = self.content.index(
            row, [each.heading for each in self.content.fields].index(heading)
        )
        self.selectionModel().setCurrentIndex(index, Select.ClearAndSelect | Select.Rows)
        self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entering = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entering and self.state() != QTableView.State.EditingState:
            self._choose()
        else:
            super().keyPressEvent(event)

    def _sort_here(self, order: Qt.SortOrder) -> None:
        place = max(0, self.currentIndex().column())
        self.sortByColumn(place, order)
        self.setCurrentIndex(self.content.index(0, place))

    def _choose(self) -> None:
        if self.current:
            self.chosen.emit(self.current)

    def _fit_columns(self) -> None:
        header = self.horizontalHeader()
        header.setSortIndicator(self.content.sorted_column, header.sortIndicatorOrder())
        for place, field in enumerate(self.content.fields):
            sample = self.content.records[:: len(self.content.records) // 50 + 1]
            texts = [f"{field.heading}  ", *map(field.text, sample)]
            width = max(map(self.fontMetrics().horizontalAdvance, texts)) + 24
            self.setColumnWidth(place, min(max(width, field.least_width), WIDEST_COLUMN))


class _Editors(QStyledItemDelegate):
    def __init__(self, table: CohortTable, work: StudyWork) -> None:
        super().__init__(table)
        self._table, self._work = table, work

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        rows, study = self._table.content, self._work.open_study.study
        field, row = rows.fields[index.column()], rows.shown[index.row()].id
        assert field.cell
        assert study
        # A click elsewhere changes the selection before it closes the editor.
        selected = [each.id for each in self._table.selected]
        self._targets = selected if row in selected else [row]
        editor: QWidget
        if (options := field.cell.options(study, row)) is None:
            editor = line = QLineEdit(index.data())
            line.setAccessibleName(field.heading)
            line.textEdited.connect(self._touch)
        else:
            editor = choice = Choice(field.heading)
            choice.offer(options, field.cell.get(study, row))
            choice.activated.connect(self._touch)
            choice.activated.connect(lambda: self.commitData.emit(choice))
        self._touched = False
        editor.setStyleSheet("border-radius: 0; padding: 0 5px; min-height: 0;")
        editor.setParent(parent)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It is filled once, so that a refresh of the table cannot wipe what is being typed."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit | Choice)
        field = self._table.content.fields[index.column()]
        text = editor.text().strip() if isinstance(editor, QLineEdit) else editor.currentText()
        # Merely opening a cell must not copy its value over the other selected rows.
        touched, self._touched = self._touched, False
        assert field.cell
        values = Values(field.cell, dict.fromkeys(self._targets, text))
        if touched and CellEdit(self._work, field.heading, values).make():
            self._table.content.show_saved(self._targets, index.column(), text)

    def _touch(self) -> None:
        self._touched = True
