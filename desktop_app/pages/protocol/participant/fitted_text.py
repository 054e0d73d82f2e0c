"""Text that can be read from a chair, on a display of any size."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from desktop_app.widgets.controls import Label

SMALLEST_PX = 8
_FLAGS = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class FittedText(Label):
    """Letters are `share` of the window's height, or smaller where the text would not fit."""

    def __init__(self, share: float, bold: bool = False) -> None:
        super().__init__()
        self.share, self.bold = share, bold
        self.ink = ""
        """A colour in place of the appearance's own."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def fitting_font(self) -> QFont:
        font = QFont(self.font())
        font.setBold(self.bold)
        size = max(round(self.share * self.window().height()), SMALLEST_PX)
        font.setPixelSize(size)
        while size > SMALLEST_PX and not self.rect().contains(self._needed(font)):
            font.setPixelSize(size := int(size * 0.92))
        return font

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self.fitting_font())
            if self.ink:
                painter.setPen(QColor(self.ink))
            painter.drawText(self.rect(), _FLAGS, self.text())

    def _needed(self, font: QFont) -> QRect:
        return QFontMetrics(font).boundingRect(self.rect(), _FLAGS, self.text())
