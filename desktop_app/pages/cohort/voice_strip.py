"""A recording's kept and removed speech, drawn in a table's cell."""

import re

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from desktop_app.theme.appearance import appearance
from desktop_app.widgets.text_table import Index, TextTable
from engine.study.voice_checks import KEPT, REMOVED

MARGIN = 6
HEIGHTS = {KEPT: 14, REMOVED: 5}
"""They differ in more than colour."""


class VoiceStrip(QStyledItemDelegate):
    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self.strips: list[str] = []

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""  # The cell's words are for screen readers and the tooltip.

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        strip, colours = self.strips[index.row()], appearance().colours
        area = QRectF(option.rect).adjusted(MARGIN, 0, -MARGIN, 0)
        part = area.width() / len(strip)
        for mark, colour in ((KEPT, colours.blue), (REMOVED, colours.orange)):
            top = area.center().y() - HEIGHTS[mark] / 2
            for run in re.finditer(f"{mark}+", strip):
                bar = QRectF(area.x() + part * run.start(), top, part * len(run[0]), HEIGHTS[mark])
                painter.fillRect(bar, QColor(colour))
