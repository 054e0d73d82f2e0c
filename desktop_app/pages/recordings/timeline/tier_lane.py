"""Drawing one tier. A suggestion is dashed and italic, and a person's segment solid and upright."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.track import Track
from desktop_app.pages.recordings.timeline.lane import Align, Lane
from desktop_app.pages.recordings.timeline.view import GUTTER
from desktop_app.widgets.plot import faded
from engine.annotations.editing import Change
from engine.annotations.tiers import SECOND, Segment, ticks

ROW_HEIGHT, STACKED_HEIGHT, TALLEST = 34, 23, 140
NARROW_PIXELS, TEXT_PIXELS = 7, 14
Elide = Qt.TextElideMode
Pixels = NDArray[np.float64]


class TierLane(Lane):
    selection_opacity = 0.04  # More would muddy the labels' colours.

    def __init__(self, sheet: Sheet, track: Track) -> None:
        super().__init__(sheet.view, f"Tier {track.spec.name}")
        self.sheet, self.track = sheet, track
        self.preview = Change()
        """What a drag under way would do."""
        self._fit()
        sheet.changed.connect(self._fit)
        sheet.chosen.connect(self.redraw)

    def rows_of(self, index: int) -> tuple[float, float]:
        """The top and the height of a segment. Those that overlap lie one above another."""
        height = self.plot.height() / self.track.depths[index]
        return self.plot.top() + self.track.rows[index] * height, height

    def draw(self, painter: QPainter) -> None:
        view, track = self.view, self.track
        self._draw_heading(painter)
        painter.setFont(self.font())
        painter.fillRect(self.plot, self.colours.window)
        painter.setClipRect(self.plot)
        shown = track.touching(ticks(view.start), ticks(view.end))
        lefts = GUTTER + (track.starts[shown] / SECOND - view.start) / view.pixel_s
        widths = (track.ends[shown] - track.starts[shown]) / SECOND / view.pixel_s
        rooms = np.diff(lefts, append=2 * self.plot.right()) if track.of_points else widths
        narrow = rooms < NARROW_PIXELS
        self._draw_slivers(painter, shown[narrow], lefts[narrow], widths[narrow])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        removed = self.preview.removed
        for index, room in zip(shown[~narrow].tolist(), rooms[~narrow].tolist(), strict=True):
            segment = track.segments[index]
            if segment != self.sheet.segment_of(track) and segment not in removed:
                self._draw_segment(painter, segment, self.rows_of(index), room)
        for segment in self.preview.added or filter(None, [self.sheet.segment_of(track)]):
            self._draw_chosen(painter, segment)

    def _fit(self) -> None:
        self.setFixedHeight(min(max(ROW_HEIGHT, self.track.depth * STACKED_HEIGHT + 4), TALLEST))
        self.redraw()

    def _draw_heading(self, painter: QPainter) -> None:
        colours, current = self.colours, self.sheet.track is self.track
        box = QRectF(0, 2, GUTTER - 4, self.height() - 4)
        if current:
            painter.fillRect(box, colours.info_fill)
            painter.fillRect(QRectF(0, 2, 3, box.height()), colours.accent)
        font = painter.font()
        font.setBold(current)
        painter.setFont(font)
        box.setLeft(8)
        name = self._elided(painter, self.track.spec.name, box.width())
        painter.setPen(colours.text if self.track.editable else colours.muted)
        lift = painter.fontMetrics().height() / 2 if self.track.spec.rated else 0
        painter.drawText(box.translated(0, -lift), Align.AlignVCenter, name)
        if self.track.spec.rated:
            font.setBold(False)
            painter.setFont(font)
            painter.setPen(colours.muted)
            whose = self._elided(painter, self.track.layer.rater or "rated, final", box.width())
            painter.drawText(box.translated(0, lift), Align.AlignVCenter, whose)

    def _draw_slivers(
        self, painter: QPainter, indices: NDArray[np.intp], lefts: Pixels, widths: Pixels
    ) -> None:
        """One for each pixel at most, so that thousands cost no more than hundreds."""
        _, firsts = np.unique(lefts.astype(int) * 64 + self.track.rows[indices], return_index=True)
        indices, plot = indices[firsts], self.plot
        segments = [self.track.segments[index] for index in indices.tolist()]
        heights = plot.height() / self.track.depths[indices]
        tops = plot.top() + self.track.rows[indices] * heights
        # Too narrow for dashes, a suggestion is half as tall.
        insets = np.array([each.machine for each in segments]) * heights / 4
        boxes = (lefts[firsts], tops + insets, np.maximum(widths[firsts], 1), heights - 2 * insets)
        by_label: dict[str, list[QRectF]] = {}
        for segment, box in zip(segments, np.column_stack(boxes).tolist(), strict=True):
            known = segment.label in self.track.colours or not segment.label
            by_label.setdefault(segment.label if known else " ", []).append(QRectF(*box))
        painter.setPen(Qt.PenStyle.NoPen)
        for label, rectangles in by_label.items():
            painter.setBrush(QColor(self._colour_of(label)))
            painter.drawRects(rectangles)

    def _draw_chosen(self, painter: QPainter, segment: Segment) -> None:
        pairs = dict(zip(self.preview.added, self.preview.removed, strict=False))
        index = self.track.index_of(pairs.get(segment, segment))
        rows = (self.plot.top(), self.plot.height()) if index is None else self.rows_of(index)
        self._draw_segment(painter, segment, rows, self._room_after(index), chosen=True)

    def _room_after(self, index: int | None) -> float:
        """The pixels that a point's label has."""
        gaps = np.diff(self.track.starts[index : (index or 0) + 2])
        return min(gaps / SECOND / self.view.pixel_s, default=self.plot.width())

    def _draw_segment(
        self,
        painter: QPainter,
        segment: Segment,
        rows: tuple[float, float],
        room: float,
        chosen: bool = False,
    ) -> None:
        left, right = (self.bounded_x(time / SECOND) for time in (segment.start, segment.end))
        box = QRectF(round(left) + 0.5, round(rows[0]) + 0.5, round(right - left), rows[1] - 1)
        colour = self._colour_of(segment.label)
        pen = QPen(QColor(self.colours.text if chosen else colour), 2 if chosen else 1)
        pen.setStyle(Qt.PenStyle.DashLine if segment.machine else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        if segment.start == segment.end:
            self._draw_point(painter, box, colour, hollow=segment.machine)
            box.setWidth(room)
        else:
            solid = 0.32 if segment.label in self.track.colours else 0.16
            opacity = 0.03 if not segment.label else solid / 2.5 if segment.machine else solid
            painter.setBrush(faded(colour, opacity))
            painter.drawRect(box)
        box = box.intersected(self.plot).adjusted(6 if self.track.of_points else 4, 0, -1, 0)
        if box.width() >= TEXT_PIXELS:
            font = painter.font()
            font.setItalic(segment.machine)
            painter.setFont(font)
            painter.setPen(self.colours.text)
            star = "★ " * self.sheet.is_participant(self.track, segment)
            # The labels of a set often differ only at the end, as speakers' do.
            cut = Elide.ElideMiddle if segment.label in self.track.colours else Elide.ElideRight
            text = self._elided(painter, star + segment.label, box.width(), cut)
            painter.drawText(box, Align.AlignVCenter, text)

    def _draw_point(self, painter: QPainter, box: QRectF, colour: str, hollow: bool) -> None:
        painter.drawLine(box.topLeft(), box.bottomLeft())
        painter.setBrush(QColor(self.colours.card if hollow else colour))
        corners = ((0, -5), (4, 0), (0, 5), (-4, 0))
        painter.drawPolygon([box.center() + QPointF(*corner) for corner in corners])

    def _colour_of(self, label: str) -> str:
        return self.track.colours.get(label, self.colours.muted if label else self.colours.disabled)

    @staticmethod
    def _elided(painter: QPainter, text: str, width: float, cut: Elide = Elide.ElideRight) -> str:
        line = " ".join(text[:400].split())
        return painter.fontMetrics().elidedText(line, cut, int(width))
