"""A read-only table of text, quick at any length."""

from collections.abc import Callable, Sequence
from typing import overload

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from desktop_app.widgets.controls import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
WIDEST_COLUMN = 280


class LazyRows(Sequence[Sequence[str]]):
    """Worded only as they scroll into view, for a long list that is shown anew after each edit."""

    def __init__(self, count: int, word: Callable[[int], Sequence[str]]) -> None:
        self._places, self._word = range(count), word

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, place: int) -> Sequence[str]: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Sequence[str]]: ...
    def __getitem__(self, place: int | slice) -> Sequence[str] | Sequence[Sequence[str]]:
        if isinstance(place, slice):
            return [*map(self._word, self._places[place])]
        return self._word(self._places[place])


class _Rows(QAbstractTableModel):
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = self.rows[index.row()][index.column()]
        return plain_tooltip(text) if role == Role.ToolTipRole else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if wanted else None


class TextTable(QTableView):
    def __init__(self, name: str, lines: int = 1) -> None:
        super().__init__()
        self._model = _Rows(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setResizeContentsPrecision(50)

    @property
    def rows(self) -> Sequence[Sequence[str]]:
        return self._model.rows

    def show_rows(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[int] = ()
    ) -> None:
        """Columns past those with `widths` are fitted to their text."""
        self._model.beginResetModel()
        self._model.headings, self._model.rows = headings, rows
        self._model.endResetModel()
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        for place in range(len(widths), len(headings) - 1):
            self.resizeColumnToContents(place)
            self.setColumnWidth(place, min(self.columnWidth(place), WIDEST_COLUMN))
