"""pyqtgraph in the window's colours."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsScene

from desktop_app.theme.appearance import appearance
from desktop_app.theme.colours import Colours


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def dashed(colour: str, width: float = 1) -> Any:
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine)


class Axes(pg.PlotItem):
    """Labelled axes without pyqtgraph's menus and mouse modes."""

    def __init__(self, left: str, bottom: str = "", **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.disableAutoRange()
        for side, text in (("left", left), ("bottom", bottom)):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=0, tickLength=4)
            self.name_axis(side, text)

    def name_axis(self, side: str, text: str) -> None:
        self.getAxis(side).setLabel(html.escape(text))

    def restyle(self, colours: Colours) -> None:
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(colours.disabled)
            self.getAxis(side).setTextPen(colours.muted)


class Plot(pg.GraphicsLayoutWidget):
    """Axes one above another, restyled whenever the appearance changes."""

    def __init__(self, name: str, *stack: Axes) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Qt's index of items can keep one that has changed shape and gone, and then crashes.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.ci.setContentsMargins(2, 8, 12, 2)
        self.ci.setSpacing(14)
        self._stack = stack
        for place, axes in enumerate(stack):
            self.addItem(axes, place, 0)
        self._restyle()
        appearance().changed.connect(self._restyle)

    def _restyle(self) -> None:
        colours = appearance().colours
        self.setBackground(colours.card)
        for axes in self._stack:
            axes.restyle(colours)
