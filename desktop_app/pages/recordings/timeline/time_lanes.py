"""The overview of the whole recording, and the ruler."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from desktop_app.pages.recordings.timeline.lane import Align, Lane
from desktop_app.pages.recordings.timeline.sound import Sound
from desktop_app.pages.recordings.timeline.view import GUTTER, TimeView
from desktop_app.widgets.lanes import clock_step, clock_ticks
from desktop_app.widgets.plot import faded

NARROWEST_FRAME = 5


class OverviewLane(Lane):
    """A frame marks the part in view. Click or drag to move it."""

    def __init__(self, view: TimeView, sound: Sound) -> None:
        super().__init__(view, "Overview of the whole recording")
        self._sound = sound
        self.setFixedHeight(32)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        sound.outline_grew.connect(self.redraw)

    def follow_view(self) -> None:
        self.update()

    def draw(self, painter: QPainter) -> None:
        sound, plot = self._sound, self.plot
        self.draw_name(
            painter, "Overview" if sound.outlined == 1 else f"Reading… {sound.outlined:.0%}"
        )
        painter.fillRect(plot, self.colours.window)
        times, values = sound.outline.line(0, self.view.duration, self.view.pixels)
        x = GUTTER + times * plot.width() / self.view.duration
        y = plot.center().y() - values * (plot.height() / 2 / max(sound.outline.peak, 0.01))
        painter.setPen(QPen(QColor(self.colours.disabled), 0))
        painter.drawPath(pg.arrayToQPath(x, y))

    def draw_over(self, painter: QPainter) -> None:
        view, frame = self.view, self.plot
        scale = frame.width() / view.duration
        painter.fillRect(
            QRectF(GUTTER + view.cursor * scale, frame.top(), 1, frame.height()),
            self.colours.accent if view.heard is None else self.colours.danger,
        )
        frame.setLeft(GUTTER + view.start * scale)
        frame.setWidth(max(view.width * scale, NARROWEST_FRAME))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(self.colours.accent), 1.2))
        painter.setBrush(faded(self.colours.accent, 0.1))
        painter.drawRoundedRect(frame, 3, 3)

    def press(self, event: QMouseEvent) -> None:
        view, time = self.view, self.time_of(event)
        self._held_at = time - view.start if view.start <= time <= view.end else view.width / 2
        self.drag(event)

    def drag(self, event: QMouseEvent) -> None:
        self.view.show(self.time_of(event) - self._held_at, self.view.width)

    def time_of(self, event: QMouseEvent) -> float:
        return (event.position().x() - GUTTER) / self.view.pixels * self.view.duration


class RulerLane(Lane):
    def __init__(self, view: TimeView) -> None:
        super().__init__(view, "Time axis")
        self.setFixedHeight(22)

    def draw(self, painter: QPainter) -> None:
        view = self.view
        self.draw_name(painter, "Time (min:s)")
        step = clock_step(view.width, view.pixels)
        counts = range(math.ceil(view.start / step), math.floor(view.end / step) + 1)
        times = [count * step for count in counts]
        for time, text in zip(times, clock_ticks(times, step), strict=True):
            x = round(view.x_of(time))
            painter.fillRect(x, 0, 1, 4, self.colours.disabled)
            painter.drawText(QRectF(x - 60, 4, 120, self.height() - 4), Align.AlignCenter, text)

    def draw_over(self, painter: QPainter) -> None:
        """The cursor would cross out the times."""
