"""A small question to the user, which leaves the window running while it waits."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import STRETCH, Part, column, order_tabbing, row
from engine.errors import VoxlensError

WIDTH = 420


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(WIDTH)
        self.problem = Label(role="alert", wrap=True)
        self.problem.hide()

    def ask(
        self, verb: str, action: Callable[[], object], *parts: Part, dangerous: bool = False
    ) -> None:
        """It stays open, with the reason, if `action` raises a VoxlensError."""
        go = Button(verb, lambda: self._try(action), role="danger" if dangerous else "primary")
        cancel = Button("Cancel", self.reject)
        layout = column(*parts, self.problem, row(STRETCH, cancel, go), gap=12)
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)
        order_tabbing(self)
        (cancel if dangerous else go).setDefault(True)
        (cancel if dangerous else self.findChild(QLineEdit) or go).setFocus()
        self.open()

    def _try(self, action: Callable[[], object]) -> None:
        try:
            action()
        except VoxlensError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.accept()


def text_field(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(placeholder)
    return field
