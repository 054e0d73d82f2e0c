"""The model's score for each stretch of speech, and the calm baseline."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from desktop_app.jobs.tasks import Segment
from desktop_app.pages.recordings.timeline.lane import Align, Lane, hairline
from desktop_app.pages.recordings.timeline.view import TimeView
from desktop_app.widgets.plot import faded
from desktop_app.wording import RAISED_FROM

SPAN = (0, 1.08)
MARK_PIXELS = 12


class ScoreLane(Lane):
    def __init__(self, view: TimeView) -> None:
        super().__init__(view, "Scores")
        self._scored: list[Segment] = []
        self._baseline: tuple[float, float] | None = None
        self.setFixedHeight(64)
        self.hide()

    def show_scores(self, segments: list[Segment], baseline: tuple[float, float] | None) -> None:
        self._scored = [each for each in segments if not math.isnan(each.score)]
        self._baseline = baseline
        self.setVisible(bool(self._scored or baseline))
        self.redraw()

    def draw(self, painter: QPainter) -> None:
        colours, plot, view = self.colours, self.plot, self.view
        self.draw_name(painter, "Score")
        self.draw_ticks(painter, (0, RAISED_FROM, 1), SPAN)
        painter.setClipRect(plot)
        if self._baseline:
            box = self._box(*self._baseline, SPAN[1])
            painter.fillRect(box, colours.baseline_fill)
            painter.drawText(box, Align.AlignHCenter | Align.AlignTop, "Calm baseline")
        for level in (0, RAISED_FROM):
            hairline(painter, plot, self.y_of(level, *SPAN), colours.border)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for each in self._scored:
            if each.end > view.start and each.start < view.end:
                self._draw_bar(painter, self._box(*each[:3]), each.score >= RAISED_FROM)

    def _draw_bar(self, painter: QPainter, box: QRectF, raised: bool) -> None:
        colour = self.colours.orange if raised else self.colours.blue
        painter.fillRect(box, faded(colour, 0.35))
        if box.width() < MARK_PIXELS:
            return
        painter.setPen(colour)
        painter.setBrush(faded(colour, 1))
        top = QPointF(box.center().x(), box.top())
        if raised:
            painter.drawPolygon([top + QPointF(*step) for step in ((0, -4), (4, 3), (-4, 3))])
        else:
            painter.drawEllipse(top, 2.5, 2.5)

    def _box(self, start: float, end: float, height: float) -> QRectF:
        return QRectF(
            QPointF(self.bounded_x(start), self.y_of(height, *SPAN)),
            QPointF(self.bounded_x(end), self.plot.bottom()),
        )
