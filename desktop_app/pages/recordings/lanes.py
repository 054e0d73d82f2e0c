"""The parts of the timeline that only a finished recording has."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from desktop_app.jobs.tasks import Segment
from desktop_app.theme.colours import Colours
from desktop_app.widgets.lanes import ScoreLane
from desktop_app.widgets.plot import faded

WHEEL_NOTCH = 120
ZOOM_PER_NOTCH = 0.8
PAN_PER_NOTCH = 0.15


class Gestures(pg.ViewBox):
    """Reports the mouse in seconds, and leaves the timeline to move every lane alike."""

    selected = Signal(float, float)
    zoomed = Signal(float, float)
    """By this factor, around this time."""
    panned = Signal(float)
    """By this share of the view."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)

    def mouseClickEvent(self, event: Any) -> None:
        self._select(event, event.pos())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        self._select(event, event.buttonDownPos())

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        notches = event.delta() / WHEEL_NOTCH
        sideways = event.orientation() == Qt.Orientation.Horizontal
        if sideways or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.panned.emit(-notches * PAN_PER_NOTCH)
        else:
            self.zoomed.emit(ZOOM_PER_NOTCH**notches, self.mapSceneToView(event.scenePos()).x())

    def _select(self, event: Any, anchor: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.selected.emit(self.mapToView(anchor).x(), self.mapToView(event.pos()).x())


class SegmentLane(ScoreLane):
    """A bar for each scored segment, as wide as the segment is long."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._bars = pg.BarGraphItem(x0=[], x1=[], y0=0, y1=[], pen=pg.mkPen(None))
        self.addItem(self._bars)

    def draw(self, segments: list[Segment]) -> None:
        starts, ends, scores = np.array([each[:3] for each in segments]).reshape(-1, 3).T
        scored = ~np.isnan(scores)
        self._bars.setOpts(x0=starts[scored], x1=ends[scored], y1=scores[scored])
        self.mark((starts + ends) / 2, scores)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._bars.setOpts(brush=faded(colours.muted, 0.25))
