"""A self-rating, given by mouse or keys. Nothing is chosen beforehand, which would anchor it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy

from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import column, row
from engine.protocols.protocol import Scale

POINTS_IN_A_ROW = 11
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class RatingScale(QFrame):
    picked = Signal(int)
    given = Signal(int)

    def __init__(self, scale: Scale, confirm: str) -> None:
        super().__init__()
        self.value: int | None = None
        self.scale, self._typed = scale, ""
        self._points = {
            value: Button(str(value), partial(self._pick, value))
            for value in range(scale.lowest, scale.highest + 1)
        }
        grid = QGridLayout()
        for place, point in enumerate(self._points.values()):
            point.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(point, *divmod(place, POINTS_IN_A_ROW))
        self._confirm = Button(confirm.replace("&", "&&"), self._give, role="primary")
        self._confirm.setEnabled(False)
        question = Label(scale.question, "question", wrap=True)
        question.setAlignment(Qt.AlignmentFlag.AlignCenter)
        low = Label(f"{scale.lowest}: {scale.low_label}", "muted", wrap=True)
        high = Label(f"{scale.highest}: {scale.high_label}", "muted", wrap=True)
        high.setAlignment(Qt.AlignmentFlag.AlignRight)
        foot = row(gap=20)
        for part, share in ((low, 1), (self._confirm, 0), (high, 1)):
            foot.addWidget(part, share, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(question, grid, foot))
        self.setAccessibleName(scale.question)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: int) -> None:
        self.value = value
        for each, point in self._points.items():
            point.become(str(each), role="primary" if each == value else "")
        self._confirm.setEnabled(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = Qt.Key(event.key()), event.text()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._give()
        elif key in _STEPS:
            value = self.scale.lowest if self.value is None else self.value + _STEPS[key]
            self._pick(value if value in self._points else self.value)
        elif text.isdecimal() or text == "-":
            self._type(text)
        else:
            super().keyPressEvent(event)

    def _type(self, character: str) -> None:
        """1 then 0 is 10 on a scale that has it, and 3 then 4 is a change of mind."""
        for typed in (self._typed + character, character):
            if typed == "-" or (typed.removeprefix("-").isdecimal() and int(typed) in self._points):
                self._pick(None if typed == "-" else int(typed))
                self._typed = typed
                return

    def _pick(self, value: int | None) -> None:
        self._typed = ""
        if value is not None:
            self.show_value(value)
            self.picked.emit(value)

    def _give(self) -> None:
        if self.value is not None:
            self.given.emit(self.value)
