"""A message in the page itself: a dialog would stand between the user and a running take."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent, QGuiApplication
from PySide6.QtWidgets import QFrame, QSizePolicy

from desktop_app.jobs import faults
from desktop_app.widgets.controls import Button, IconLabel, Label, set_style
from desktop_app.widgets.layout import column, order_tabbing, row
from desktop_app.wording import explain
from engine.errors import VoxlensError
from engine.faults.log import log_entry
from engine.faults.traces import trace_of

Remedies = Mapping[str, Callable[[], object]]
ICONS = {
    "info": ("information-outline", "accent"),
    "good": ("check-circle-outline", "green"),
    "warning": ("alert-outline", "orange"),
    "error": ("alert-circle-outline", "danger"),
}


class Banner(QFrame):
    def __init__(self, dismissible: bool = True) -> None:
        super().__init__()
        self._icon = IconLabel(20)
        self._heading = Label(role="heading", wrap=True)
        self._text = Label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons: list[Button] = []
        self._button_row = row(gap=6)
        words = column(self._heading, self._text, gap=3)
        layout = row(self._icon, words, self._button_row, grow=words)
        if dismissible:
            layout.addWidget(Button("Dismiss", self.hide, "close", "quiet"))
        layout.setContentsMargins(12, 8, 8, 8)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    @property
    def message(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def tell(
        self, tone: str, message: str, remedies: Remedies | None = None, heading: str = ""
    ) -> None:
        set_style(self, "tone", tone)
        self._icon.show_icon(*ICONS[tone])
        self._heading.setText(heading)
        self._heading.setVisible(bool(heading))
        self._text.setText(message)
        for button in self._buttons:
            button.hide()
            button.deleteLater()
        self._buttons = [Button(text, action) for text, action in (remedies or {}).items()]
        for button in self._buttons:
            self._button_row.addWidget(button)
        if self._buttons and (owner := self.parentWidget()):
            order_tabbing(owner)
        self.setAccessibleName(f"{heading} {message}".strip())
        self.show()
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))

    def take_keys(self) -> None:
        """Give the focus to the first remedy."""
        self._buttons[0].show()  # The layout would do so only later.
        self._buttons[0].setFocus()

    def show_error(
        self, error: BaseException, remedies: Remedies | None = None, sequel: str = ""
    ) -> None:
        offers = dict(remedies or {})
        if not isinstance(error, VoxlensError):
            faults.report(error)
            offers["Copy details"] = partial(_copy_details, trace_of(error))
        self.tell("error", f"{explain(error)}\n{sequel}".strip(), offers)


def _copy_details(trace: str) -> None:
    QGuiApplication.clipboard().setText(log_entry("the window", trace))
