"""Recordings or participants as a table. A cell's text is made only when it is drawn."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from desktop_app.jobs.job import Job
from desktop_app.pages.cohort.fields import Field, Record
from desktop_app.pages.cohort.filtering import filtered, ordered
from desktop_app.widgets.controls import plain_tooltip, themed_icon
from desktop_app.widgets.text_table import ROOT, Index, Role
from engine.errors import VoxlensError

SHOWN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = SHOWN | Qt.ItemFlag.ItemIsEditable
TEXT, ICON, TIP = Role.DisplayRole.value, Role.DecorationRole.value, Role.ToolTipRole.value
MOST_AT_ONCE = 5_000
"""More rows than this are filtered and sorted on a thread."""
Arranged = tuple[list[Record], str]
"""The rows to show, and why the filter cannot be applied."""


class CohortModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.records: Sequence[Record] = ()
        self.fields: Sequence[Field] = ()
        self.shown: list[Record] = []
        self.editable = False
        self.complaint = ""
        """Why the filter cannot be applied."""
        self._query = ""
        self._order: tuple[str, bool] | None = None
        self._saved: dict[tuple[int, int], str] = {}
        self._arranging = Job(self)
        self._arranging.succeeded.connect(self._show_arranged)

    def show_records(self, records: Sequence[Record], fields: Sequence[Field]) -> None:
        """After an edit, rows stay where they are, so that the next one lands where it is aimed."""
        alike = len(records) == len(self.records) and _headings(fields) == _headings(self.fields)
        by_id = {each.id: each for each in records} if alike else {}
        if records is not self.records:
            self._saved = {}
        if alike and all(each.id in by_id for each in self.records):
            self.records, self.fields = records, fields
            self.shown = [by_id[each.id] for each in self.shown]
            self._redraw()
        else:
            self.beginResetModel()
            self.records, self.fields = records, fields
            self.shown, self.complaint = self._arrangement()()
            self.endResetModel()
        if self._arranging.running:
            self._arranging.cancel()
            self._rearrange()

    def show_saved(self, rows: Sequence[int], column: int, text: str) -> None:
        """Show an edit until the study has been read again."""
        self._saved |= {(row, column): text for row in rows}
        self._redraw()

    def set_filter(self, query: str) -> None:
        self._query = query
        self._rearrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        descending = order == Qt.SortOrder.DescendingOrder
        known = 0 <= column < len(self.fields)
        self._order = (self.fields[column].heading, descending) if known else None
        self._rearrange()

    @property
    def sorted_column(self) -> int:
        headings = _headings(self.fields)
        return headings.index(self._order[0]) if self._order and self._order[0] in headings else -1

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = self.editable and index.isValid() and self.fields[index.column()].cell
        return EDITABLE if editable else SHOWN

    def data(self, index: Index, role: int = TEXT) -> object:
        if role not in (TEXT, ICON, TIP):
            return None
        record, field = self.shown[index.row()], self.fields[index.column()]
        if role == ICON:
            return themed_icon(*field.icon(field.text(record))) if field.icon else None
        text = self._saved.get((record.id, index.column()), field.text(record))
        return plain_tooltip(text) if role == TIP else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT) -> str | None:
        if role not in (TEXT, TIP) or orientation != Qt.Orientation.Horizontal:
            return None
        field = self.fields[section]
        return plain_tooltip(field.meaning) if role == TIP else field.heading

    def _rearrange(self) -> None:
        arrange = self._arrangement()
        if len(self.records) <= MOST_AT_ONCE:
            self._show_arranged(arrange())
        else:
            self._arranging.start("Sorting", lambda _: arrange())

    def _arrangement(self) -> Callable[[], Arranged]:
        """Of the table as it is now, to be worked out on any thread."""
        place = self.sorted_column
        order = (self.fields[place], self._order[1]) if self._order and place >= 0 else None
        return partial(_arranged, self.records, self.fields, self._query, order)

    def _show_arranged(self, arranged: Arranged) -> None:
        self.beginResetModel()
        self.shown, self.complaint = arranged
        self.endResetModel()

    def _redraw(self) -> None:
        if self.shown:
            last = self.index(len(self.shown) - 1, len(self.fields) - 1)
            self.dataChanged.emit(self.index(0, 0), last)


def _arranged(
    records: Sequence[Record], fields: Sequence[Field], query: str, order: tuple[Field, bool] | None
) -> Arranged:
    try:
        kept = filtered(records, fields, query)
    except VoxlensError as error:
        return [], str(error)
    return ordered(kept, *order) if order else kept, ""


def _headings(fields: Sequence[Field]) -> list[str]:
    return [each.heading for each in fields]
