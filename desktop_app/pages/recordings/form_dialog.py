"""A question with fields, which stays open for as long as its answer is refused."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from desktop_app.widgets.question import Question
from engine.errors import VoxlensError


class FormDialog(Question):
    def submit_with(self, verb: str, action: Callable[[], object], role: str = "primary") -> None:
        """Show it. `action` refuses by raising a VoxlensError."""
        button = self.offer(verb, lambda: self._try(action), role)
        (self.findChild(QLineEdit) or (button if role == "primary" else self.dismiss)).setFocus()
        self.open()

    def _try(self, action: Callable[[], object]) -> None:
        try:
            action()
        except VoxlensError as error:
            self.banner.show_error(error)
        else:
            self.accept()


def text_field(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(placeholder)
    return field
