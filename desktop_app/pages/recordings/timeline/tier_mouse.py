"""Editing a tier with the mouse. Nothing is saved until the button is let go."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.track import Track
from desktop_app.pages.recordings.timeline.tier_lane import TierLane
from desktop_app.pages.recordings.timeline.view import GUTTER
from desktop_app.widgets.controls import plain_tooltip
from engine.annotations import editing
from engine.annotations.editing import Change, Edge
from engine.annotations.tiers import SECOND, Segment, ticks

GRIP_PIXELS = 5


class EditableTierLane(TierLane):
    label_requested = Signal()
    settings_requested = Signal()

    def __init__(self, sheet: Sheet, track: Track) -> None:
        super().__init__(sheet, track)
        self._gesture: tuple[str, Callable[[int], Change]] | None = None
        self.setMouseTracking(True)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        segment, _ = self._under(QPointF(event.pos()))
        text = segment.label if segment else self.track.spec.name if event.x() < GUTTER else ""
        QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.sheet.go_to_track(self.track)
        if event.button() == Qt.MouseButton.RightButton and event.position().x() >= GUTTER:
            start, end = self.view.selection
            segment, _ = self._under(event.position())
            if segment or not start < self.time_of(event) < end:
                self.view.select(self.time_of(event), self.time_of(event))
                self.sheet.mark(segment)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            gripping = self.track.editable and self._under(event.position())[1]
            self.setCursor(Qt.CursorShape.SplitHCursor if gripping else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().x() < GUTTER:
            self.settings_requested.emit()
        else:
            self.label_requested.emit()

    def press(self, event: QMouseEvent) -> None:
        segment, edge = self._under(event.position())
        segments, duration = self.track.segments, ticks(self.view.duration)
        origin = ticks(self.time_of(event))
        self._gesture = None
        if segment is None or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            super().press(event)
            if self.view.anchor == self.view.reach and not self.track.of_points:
                room = editing.room_around(segments, origin, origin, duration)
                self._gesture = "Add a segment", lambda time: _drawn(origin, time, room)
            return
        self.sheet.choose(segment, reveal=False)
        if edge:
            alone = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self._gesture = (
                "Move a boundary",
                lambda time: editing.move_edge(
                    segments, segment, edge, time, duration, alone=alone
                ),
            )
        else:
            self._gesture = (
                "Move a segment",
                lambda time: editing.shift(segments, segment, time - origin, duration),
            )

    def drag(self, event: QMouseEvent) -> None:
        if not (self._gesture and self.track.editable):
            super().drag(event)
            return
        time = ticks(self.time_of(event))
        self.preview = self._gesture[1](time)
        edges = [edge for each in self.preview.added for edge in (each.start, each.end)]
        self.view.show_guide(min(edges, key=lambda e: abs(e - time)) / SECOND if edges else None)
        self.redraw()

    def release(self) -> None:
        change, self.preview = self.preview, Change()
        self.view.show_guide(None)
        if self._gesture and change.added:
            self.sheet.apply(self._gesture[0], change)
        self.redraw()

    def _under(self, point: QPointF) -> tuple[Segment | None, Edge | None]:
        """The segment there, and its edge if that is within reach. The one entered wins a tie."""
        if point.x() < GUTTER - GRIP_PIXELS:
            return None, None
        time, grip = ticks(self.view.time_at(point.x())), ticks(GRIP_PIXELS * self.view.pixel_s)
        near = []
        for index in self.track.touching(time - grip, time + grip).tolist():
            top, height = self.rows_of(index)
            if top - 2 <= point.y() <= top + height + 2:
                near.append(self.track.segments[index])
        if not near:
            return None, None
        segment = min(near, key=lambda each: max(each.start - time, time - each.end, 0))
        # The middle third of a narrow segment still moves it whole.
        reach = min(grip, (segment.end - segment.start) // 3)
        if time <= segment.start + reach:
            return segment, "start"
        return segment, "end" if time >= segment.end - reach else None


def _drawn(origin: int, time: int, room: range) -> Change:
    start, end = sorted((origin, min(max(time, room.start), room.stop)))
    return Change((), (Segment(start, end),)) if start < end else Change()
