"""A dialog in the house style. It blocks the window but not the event loop's caller."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import STRETCH, Part, column, order_tabbing, row

WIDTH = 540


class Question(QDialog):
    def __init__(self, parent: QWidget, heading: str, words: str, *parts: Part) -> None:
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
