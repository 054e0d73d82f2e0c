"""The sheet as a Qt table, with undo."""

import re

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QIcon, QUndoCommand, QUndoStack

from desktop_app.pages.plan.sheet import BLANK, Place, Sheet
from desktop_app.widgets.controls import plain_tooltip, themed_icon
from desktop_app.widgets.text_table import ROOT, Index, Role

_LONG_DECIMAL = re.compile(r"\d\d?\.\d{5,}")
"""As 2 cases in 21 make. It is kept whole, and shown short."""


class SheetModel(QAbstractTableModel):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet = BLANK
        self.faults: dict[Place, str] = {}
        self.history = QUndoStack(self)

    def start_from(self, sheet: Sheet) -> None:
        self.history.clear()
        self.show_sheet(sheet)

    def edit(self, sheet: Sheet) -> None:
        if sheet != self.sheet:
            self.history.push(_Edit(self, sheet))

    def show_sheet(self, sheet: Sheet) -> None:
        if (sheet.columns, len(sheet.rows)) == (self.sheet.columns, len(self.sheet.rows)):
            self.sheet = sheet
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
        else:
            self.beginResetModel()
            self.sheet, self.faults = sheet, {}
            self.endResetModel()
        self.changed.emit()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | QIcon | None:
        if role in (Role.DisplayRole, Role.EditRole):
            text = self.sheet.rows[index.row()][index.column()]
            shown = role == Role.DisplayRole and index.column() > self.sheet.size_column
            return f"{float(text):.4g}" if shown and _LONG_DECIMAL.fullmatch(text) else text
        if (fault := self.faults.get((index.row(), index.column()))) is None:
            return None
        match role:
            case Role.DecorationRole:
                return themed_icon("alert-circle-outline", "danger")
            case Role.ToolTipRole:
                return plain_tooltip(fault)
            case Role.AccessibleDescriptionRole:
                return fault
        return None

    def setData(self, index: Index, value: str, role: int = Role.EditRole) -> bool:
        self.edit(self.sheet.with_cells({(index.row(), index.column()): value}))
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        if role != Role.DisplayRole:
            return None
        across = orientation == Qt.Orientation.Horizontal
        return self.sheet.columns[section] if across else str(section + 1)


class _Edit(QUndoCommand):
    def __init__(self, model: SheetModel, sheet: Sheet) -> None:
        super().__init__()
        self._model, self._before, self._after = model, model.sheet, sheet

    def redo(self) -> None:
        self._model.show_sheet(self._after)

    def undo(self) -> None:
        self._model.show_sheet(self._before)
