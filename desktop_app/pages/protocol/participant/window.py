"""The participant's own window. Every word in it comes from the protocol, so labs can translate."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QStackedWidget

from desktop_app.pages.protocol.participant.fitted_text import FittedText
from desktop_app.pages.protocol.participant.prompt_stage import PromptStage
from desktop_app.pages.protocol.participant.rating_scale import RatingScale
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import STRETCH, column, panel, row, scrolling
from engine.protocols.protocol import Protocol, Scale

TEXT_INSET = 8
"""Of the text in a scrolling area, by its focus ring and padding."""
_STYLE = """
QLabel, QPushButton {{ font-size: {size}px; }}
QLabel[role="question"] {{ font-size: {large}px; font-weight: 600; padding-bottom: {size}px; }}
QPushButton {{ padding: {padding}px; }}
QPushButton[role="corner"] {{
    font-size: 12px; padding: 2px 8px; color: gray; background: transparent; border-color: gray;
}}
QCheckBox {{ spacing: 0; padding: 2px; }}
QCheckBox::indicator {{ width: {large}px; height: {large}px; border-width: 2px; }}
"""


class ParticipantWindow(QStackedWidget):
    escaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Voxlens: participant")
        self.setAccessibleName("The participant’s view")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.resize(900, 560)
        self.stage = PromptStage()
        self.addWidget(self.stage)
        self.way_back = Button("Esc", self.escaped.emit, role="corner")
        self.way_back.setAccessibleName("Back to the assistant’s view")
        self.way_back.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.way_back.setParent(self)
        self.way_back.move(6, 6)
        self.currentChanged.connect(self.way_back.raise_)

    def show_words(self, text: str, title: str = "", safety: str = "") -> None:
        layout = column()
        for words, part, share in (
            (title, FittedText(0.07, bold=True), 2),
            (text, FittedText(0.048), 4),
            (safety, FittedText(0.036, bold=True), 3),
        ):
            if words:
                part.setText(words)
                layout.addWidget(part, share)
        self._show(layout)

    def show_consent(self, protocol: Protocol, agreed: Callable[[], None]) -> None:
        consent = protocol.consent
        tick, words = QCheckBox(), Label(consent.agree, "strong", wrap=True)
        tick.setAccessibleName(consent.agree)
        confirm = Button(protocol.texts.confirm.replace("&", "&&"), agreed, role="primary")
        confirm.setEnabled(False)
        tick.toggled.connect(confirm.setEnabled)
        tick.toggled.connect(lambda: confirm.setFocus())
        text = scrolling(column(Label(consent.text, wrap=True), STRETCH), consent.title)
        title = Label(consent.title, "question", wrap=True)
        welcome = Label(protocol.texts.welcome, "muted", wrap=True)
        for label in (welcome, title):
            label.setIndent(TEXT_INSET)
        self._show(column(welcome, title, text, row(tick, words, confirm, grow=words), grow=text))
        tick.setFocus()

    def show_scale(self, scale: Scale, confirm: str, instructions: str) -> RatingScale:
        rating, words = RatingScale(scale, confirm), Label(instructions, "muted", wrap=True)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._show(column(scrolling(column(STRETCH, words, rating, STRETCH), scale.question)))
        rating.setFocus()
        return rating

    def show_stage(self) -> None:
        self.setCurrentWidget(self.stage)
        while other := self.widget(1):
            self.removeWidget(other)
            other.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = max(13, min(self.height() // 32, self.width() // 50))
        self.setStyleSheet(_STYLE.format(size=size, large=size * 3 // 2, padding=size // 2))
        self.way_back.adjustSize()

    def _show(self, layout: QLayout) -> None:
        self.show_stage()
        layout.setContentsMargins(60, 36, 60, 36)
        self.setCurrentIndex(self.addWidget(panel(layout)))
