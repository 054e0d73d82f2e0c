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


class Axes(pg.ViewBox):
    """Two labelled axes. pyqtgraph's PlotItem would build fifty widgets of menus for each."""

    def __init__(self, left: str, bottom: str = "", across: pg.AxisItem | None = None) -> None:
        super().__init__(enableMenu=False, enableMouse=False)
        self.disableAutoRange()
        self._axes = {"left": pg.AxisItem("left"), "bottom": across or pg.AxisItem("bottom")}
        for (side, axis), text in zip(self._axes.items(), (left, bottom), strict=True):
            axis.linkToView(self)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, tickLength=4)
            self.name_axis(side, text)

    def getAxis(self, side: str) -> pg.AxisItem:
        return self._axes[side]

    def plot(self, *data: Any, **options: Any) -> pg.PlotDataItem:
        self.addItem(line := pg.PlotDataItem(*data, **options))
        return line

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
        self.ci.setSpacing(0)
        self._stack = stack
        for place, axes in enumerate(stack):
            self.addItem(axes.getAxis("left"), 2 * place, 0)
            self.addItem(axes, 2 * place, 1)
            self.addItem(axes.getAxis("bottom"), 2 * place + 1, 1)
            self.ci.layout.setRowSpacing(2 * place + 1, 16)
        self._restyle()
        appearance().changed.connect(self._restyle)

    def _restyle(self) -> None:
        colours = appearance().colours
        self.setBackground(colours.card)
        for axes in self._stack:
            axes.restyle(colours)
