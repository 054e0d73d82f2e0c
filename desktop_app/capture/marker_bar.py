"""Noting a moment of the take, such as a door that slammed."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_app.widgets.controls import Button
from desktop_app.widgets.layout import row

LONGEST_TEXT = 200


class MarkerBar(QWidget):
    def __init__(self, mark: Callable[[str], None]) -> None:
        super().__init__()
        self._mark = mark
        self.text = QLineEdit(placeholderText="What happened?", maxLength=LONGEST_TEXT)
        self.text.setAccessibleName("The marker's text")
        self.text.setFixedWidth(170)
        self.text.returnPressed.connect(self._add)
        add = Button("Add marker", self._add, "flag-outline", keys="Ctrl+M")
        self.setLayout(row(self.text, add, gap=6))

    def _add(self) -> None:
        self._mark(self.text.text().strip() or "Marker")
        self.text.clear()
