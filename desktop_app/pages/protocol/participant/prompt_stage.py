"""A step's prompt of the moment, and the time that is left for it."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_app.pages.protocol.participant.fitted_text import FittedText
from desktop_app.theme.appearance import appearance
from desktop_app.widgets.layout import column
from engine.protocols.prompts import Prompt

WORD_SHARE, PASSAGE_SHARE = 0.2, 0.058
HURRY_SHARE = 0.35


class PromptStage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.countdown = FittedText(PASSAGE_SHARE), FittedText(0.09, bold=True)
        self._prompt: Prompt | None = None
        self._ground = ""
        self._left: float | None = None
        layout = column(gap=0)
        for part, share in ((QWidget(), 1), (self.text, 5), (self.countdown, 1)):
            layout.addWidget(part, share)
        layout.setContentsMargins(60, 30, 60, 30)
        self.setLayout(layout)

    def show_prompt(self, prompt: Prompt, seconds: float, paced: bool, ground: str) -> None:
        """`seconds` is the step's time. `ground` lies behind a prompt that has an ink."""
        if prompt is self._prompt and not prompt.pressed:
            return
        self._prompt = prompt
        self.text.share, self.text.bold = WORD_SHARE if paced else PASSAGE_SHARE, paced
        self.text.ink, self._ground = prompt.ink, ground if prompt.ink else ""
        self.text.setText(prompt.text)
        left = prompt.end - seconds
        self._left = left / (prompt.end - prompt.start) if prompt.pressed else None
        self.countdown.setText(str(math.ceil(left)) if prompt.pressed else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = appearance().colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._ground or colours.window))
            if self._left is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            width, height = self.width(), self.height()
            ink = colours.danger if self._left < HURRY_SHARE else colours.accent
            for colour, share in ((colours.hover, 1.0), (ink, self._left)):
                bar = QRectF(0.2 * width, 0.76 * height, 0.6 * width * share, 0.03 * height)
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(bar, bar.height() / 2, bar.height() / 2)
