"""The part of a recording that is on show, the selection and the cursor, all in seconds."""

from PySide6.QtCore import QObject, Signal

SHORTEST_S = 0.002
FIRST_VIEW_S = 30
GUTTER, MARGIN = 104, 40
"""The pixels left and right of every lane's plot."""


class TimeView(QObject):
    moved = Signal()
    selected = Signal()
    cursor_moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.duration = 1.0
        self.start, self.width = 0.0, 1.0
        self.pixels = 1
        self.anchor = self.reach = 0.0
        self.heard: float | None = None
        """Where the loudspeaker is, while it plays."""
        self.guide: float | None = None
        """Where a boundary is being dragged."""

    @property
    def end(self) -> float:
        return self.start + self.width

    @property
    def selection(self) -> tuple[float, float]:
        """Both ends are the same where only the cursor is set."""
        return min(self.anchor, self.reach), max(self.anchor, self.reach)

    @property
    def cursor(self) -> float:
        return self.reach if self.heard is None else self.heard

    @property
    def pixel_s(self) -> float:
        return self.width / self.pixels

    def x_of(self, time: float) -> float:
        return GUTTER + (time - self.start) / self.pixel_s

    def time_at(self, x: float) -> float:
        return self._within(self.start + (x - GUTTER) * self.pixel_s)

    def reset(self, duration: float) -> None:
        self.duration = duration
        self.select(0, 0)
        self.show(0, duration if duration <= 2 * FIRST_VIEW_S else FIRST_VIEW_S)

    def resize(self, width: int) -> None:
        self.pixels = max(1, width - GUTTER - MARGIN)
        self.moved.emit()

    def show(self, start: float, width: float) -> None:
        self.width = min(max(width, SHORTEST_S), self.duration)
        self.start = min(max(start, 0), self.duration - self.width)
        self.moved.emit()

    def show_all(self) -> None:
        self.show(0, self.duration)

    def show_selection(self) -> None:
        start, end = self.selection
        if end > start:
            self.show(start - (end - start) / 10, (end - start) * 1.2)

    def zoom(self, factor: float, around: float | None = None) -> None:
        if around is None:
            around = sum(self.selection) / 2
            if not self.start <= around <= self.end:
                around = self.start + self.width / 2
        width = max(self.width * factor, SHORTEST_S)
        self.show(around - (around - self.start) * width / self.width, width)

    def pan(self, share: float) -> None:
        self.show(self.start + share * self.width, self.width)

    def reveal(self, start: float, end: float) -> None:
        """Bring a stretch into the middle, unless it is in view. Zoom out only if it needs it."""
        if start < self.start or end > self.end:
            width = max(self.width, (end - start) * 1.2)
            self.show((start + end - width) / 2, width)

    def select(self, anchor: float, reach: float) -> None:
        self.anchor, self.reach = self._within(anchor), self._within(reach)
        self.selected.emit()
        self.cursor_moved.emit()

    def follow(self, heard: float | None) -> None:
        """The page turns when playing runs off it, but not if the user has moved away."""
        was_in_view = self.heard is None or self.start <= self.heard <= self.end
        self.heard = heard
        if heard is not None and was_in_view and not self.start <= heard <= self.end:
            self.show(heard - self.width / 20, self.width)
        self.cursor_moved.emit()

    def show_guide(self, time: float | None) -> None:
        self.guide = time
        self.cursor_moved.emit()

    def _within(self, time: float) -> float:
        return min(max(time, 0), self.duration)
