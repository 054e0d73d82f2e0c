"""A dialog in the house style. It blocks the window but not the event loop's caller."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QWidget

from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Label, text_field
from desktop_app.widgets.fields import Fields
from desktop_app.widgets.layout import STRETCH, Part, column, order_tabbing, row
from engine.errors import VoxlensError

WIDTH = 540


class Question(QDialog):
    def __init__(self, parent: QWidget | None, heading: str, words: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Voxlens")
        self.setAccessibleName(heading)
        self.heading = Label(heading, "heading", wrap=True)
        self.words = Label(words, wrap=True)
        self.words.setFixedWidth(WIDTH)
        self.banner = Banner(dismissible=False)
        self.dismiss = Button("Cancel", self.reject)
        self._buttons = row(STRETCH, self.dismiss)
        layout = column(self.heading, self.words, *parts, self.banner, self._buttons, gap=14)
        layout.setContentsMargins(20, 18, 20, 16)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def offer(self, text: str, action: Callable[[], object], role: str = "primary") -> Button:
        """A button that leaves the dialog open. Enter never presses a dangerous one unasked."""
        button = Button(text, action, role=role)
        self._buttons.addWidget(button)
        (button if role == "primary" else self.dismiss).setDefault(True)
        order_tabbing(self)
        return button

    def ask(self, text: str, action: Callable[[], object], role: str = "primary") -> None:
        """Show the dialog, with a button that closes it and then acts."""
        self.accepted.connect(lambda: action())
        self.offer(text, self.accept, role)
        self.open()

    def submit_with(self, verb: str, action: Callable[[], object], role: str = "primary") -> None:
        """Show the dialog, which stays open for as long as `action` raises a VoxlensError."""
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


def ask_name(
    parent: QWidget, heading: str, words: str, verb: str, take: Callable[[str], None], old: str = ""
) -> None:
    """`take` is never given a blank one, and may refuse any other."""
    field = text_field("Name", old)
    field.selectAll()

    def submit() -> None:
        if not (name := field.text().strip()):
            raise VoxlensError("Type a name.")
        take(name)

    Question(parent, heading, words, Fields(field)).submit_with(verb, submit)
