"""What every strip of the timeline has: a kept picture, the selection over it, and the mouse."""

from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from desktop_app.pages.recordings.timeline.view import GUTTER, MARGIN, TimeView
from desktop_app.theme.appearance import appearance
from desktop_app.theme.colours import Colours
from desktop_app.widgets.plot import faded

Align = Qt.AlignmentFlag
WHEEL_NOTCH = 120
ZOOM_PER_NOTCH, PAN_PER_NOTCH = 0.8, 0.15
TICK_WIDTH = 34
DRAG_PIXELS = 3
SMALL_TEXT = 0.88


class Lane(QWidget):
    """`draw` runs only after `redraw`, so that a moving cursor costs next to nothing."""

    selection_opacity = 0.13

    def __init__(self, view: TimeView, name: str) -> None:
        super().__init__()
        self.view = view
        self._picture: QPixmap | None = None
        self._pressed_x: float | None = None
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        view.moved.connect(self.follow_view)
        view.cursor_moved.connect(self.update)
        appearance().changed.connect(self.redraw)

    @property
    def plot(self) -> QRectF:
        return QRectF(GUTTER, 2, self.view.pixels, self.height() - 4)

    @property
    def colours(self) -> Colours:
        return appearance().colours

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self._picture = None
        self.update()

    def follow_view(self) -> None:
        self.redraw()

    def draw_over(self, painter: QPainter) -> None:
        view, colours = self.view, self.colours
        painter.setClipRect(GUTTER - 1, 0, view.pixels + 2, self.height())
        left, right = (self.bounded_x(time) for time in view.selection)
        if right > left:
            painter.fillRect(
                QRectF(left, 0, right - left, self.height()),
                faded(colours.accent, self.selection_opacity),
            )
        lines = [(left, colours.accent, 1), (right, colours.accent, 1)]
        for time, colour in ((view.guide, colours.accent), (view.heard, colours.danger)):
            lines += [] if time is None else [(self.bounded_x(time), colour, 2)]
        for x, colour, width in lines:
            painter.fillRect(round(x) - width // 2, 0, width, self.height(), colour)

    def bounded_x(self, time: float) -> float:
        """Far outside the view, coordinates would outgrow what Qt can paint."""
        return min(max(self.view.x_of(time), GUTTER - 8), GUTTER + self.view.pixels + 8)

    def y_of(self, value: float, low: float, high: float) -> float:
        return self.plot.bottom() - (value - low) / (high - low) * self.plot.height()

    def draw_name(self, painter: QPainter, text: str, colour: str = "", line: float = 0) -> None:
        """`line` moves it down by that many lines."""
        box = QRectF(2, line * painter.fontMetrics().height(), GUTTER - TICK_WIDTH, self.height())
        painter.setPen(colour or self.colours.muted)
        painter.drawText(box, Align.AlignVCenter | Qt.TextFlag.TextDontClip, text)

    def draw_ticks(
        self,
        painter: QPainter,
        values: Iterable[float],
        span: tuple[float, float],
        colour: str = "",
        right: bool = False,
    ) -> None:
        plot, height = self.plot, painter.fontMetrics().height()
        painter.setPen(colour or self.colours.muted)
        for value in values:
            top = min(max(self.y_of(value, *span) - height / 2, 0), self.height() - height)
            box = QRectF(plot.right() + 5 if right else GUTTER - MARGIN - 5, top, MARGIN, height)
            text = f"{value:g}".replace("-", "−")
            painter.drawText(box, Align.AlignLeft if right else Align.AlignRight, text)

    def draw_curve(
        self,
        painter: QPainter,
        times: NDArray[np.float64],
        values: NDArray[np.floating],
        span: tuple[float, float],
        pen: QPen,
    ) -> None:
        """It breaks at each NaN."""
        view, plot = self.view, self.plot
        x = GUTTER + (times - view.start) / view.pixel_s
        y = plot.bottom() - (values - span[0]) * (plot.height() / (span[1] - span[0]))
        painter.save()
        painter.setClipRect(plot)
        painter.setPen(pen)
        painter.drawPath(pg.arrayToQPath(x, y, connect="finite"))
        painter.restore()

    def draw_remark(self, painter: QPainter, text: str) -> None:
        painter.setPen(self.colours.muted)
        painter.drawText(self.plot, Align.AlignCenter, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatio()
        if self._picture is None or self._picture.devicePixelRatio() != ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(QColor(self.colours.card))
            small = QFont(self.font())
            small.setPointSizeF(small.pointSizeF() * SMALL_TEXT)
            with QPainter(self._picture) as painter:
                painter.setFont(small)
                self.draw(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            self.draw_over(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, x = event.angleDelta(), event.position().x()
        if x < GUTTER:
            event.ignore()  # Over the names, it scrolls through the tiers.
        elif abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.view.pan(-(turn.x() or turn.y()) / WHEEL_NOTCH * PAN_PER_NOTCH)
        else:
            self.view.zoom(ZOOM_PER_NOTCH ** (turn.y() / WHEEL_NOTCH), self.view.time_at(x))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.button() == Qt.MouseButton.LeftButton and x >= GUTTER - DRAG_PIXELS:
            self._pressed_x, self._dragging = x, False
            self.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_x is not None:
            self._dragging |= abs(event.position().x() - self._pressed_x) >= DRAG_PIXELS
            if self._dragging:
                self.drag(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._pressed_x is not None:
            self._pressed_x = None
            self.release()

    def press(self, event: QMouseEvent) -> None:
        time = self.time_of(event)
        extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self.view.select(self.view.anchor if extending else time, time)

    def drag(self, event: QMouseEvent) -> None:
        self.view.select(self.view.anchor, self.time_of(event))

    def release(self) -> None:
        """The end of a click or a drag."""

    def time_of(self, event: QMouseEvent) -> float:
        return self.view.time_at(event.position().x())


def hairline(painter: QPainter, plot: QRectF, y: float, colour: str) -> None:
    painter.setPen(QPen(QColor(colour), 0))
    painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
