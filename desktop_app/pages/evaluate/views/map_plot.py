"""One panel of the map, whose points can be named and played by mouse or keyboard."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from desktop_app.pages.evaluate.views.marks import MARKS
from desktop_app.theme.colours import Colours
from desktop_app.widgets.plot import Axes, Plot, faded

REACH_PIXELS = 10
Key = Qt.Key
DIRECTIONS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
STEPS: dict[int, int] = {Key.Key_PageUp: -1, Key.Key_PageDown: 1}


class MapAxes(Axes):
    def __init__(self, places: np.ndarray, names: pd.Series, groups: Sequence[str]) -> None:
        super().__init__("UMAP 2", "UMAP 1")
        # Drawn together, so that no group lies on top of the others.
        marks = dict(zip(groups, cycle(MARKS)))
        self._colours = [marks[name][0] for name in names]
        size = float(np.clip(130 / len(places) ** 0.5, 4, 9))
        symbols = [marks[name][1] for name in names]
        self._points = pg.ScatterPlotItem(pos=places, symbol=symbols, size=size, pen=None)
        self.ring = pg.ScatterPlotItem(size=15, brush=None)
        for item in (self._points, self.ring):
            self.addItem(item)
        for side in ("left", "bottom"):
            self.getAxis(side).setTicks([[]])  # UMAP's coordinates mean nothing.
            self.getAxis(side).setStyle(showValues=False)
        across, up = zip(places.min(axis=0), places.max(axis=0), strict=True)
        self.setRange(xRange=across, yRange=up, padding=0.07)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        brushes = {name: pg.mkBrush(faded(getattr(colours, name), 0.75)) for name, _, _ in MARKS}
        self._points.setBrush([brushes[name] for name in self._colours])
        self.ring.setPen(pg.mkPen(colours.text, width=2))


class MapPlot(Plot):
    pointed = Signal(int)
    chosen = Signal(int)
    """Both give a row of the points."""

    def __init__(self, name: str, points: pd.DataFrame, by: str, groups: Sequence[str]) -> None:
        places = points[["x", "y"]].to_numpy(dtype=float)
        axes = MapAxes(places, points[by], groups)
        super().__init__(name, axes)
        self.axes, self._places = axes, places
        self._current: int | None = None
        self.ci.setContentsMargins(0, 2, 2, 0)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(110)

    def mark(self, row: int | None) -> None:
        self._current = row
        self.axes.ring.setData(pos=self._places[[] if row is None else [row]])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event.position())
        self.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor
        )
        if row is not None:
            self.pointed.emit(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self._row_at(event.position())) is not None:
            self.pointed.emit(row)
            self.chosen.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key not in (*DIRECTIONS, *STEPS, Key.Key_Space, Key.Key_Return, Key.Key_Enter):
            event.ignore()
        elif self._current is None:
            self.pointed.emit(0)
        elif key in DIRECTIONS:
            self.pointed.emit(self._neighbour(self._current, DIRECTIONS[key]))
        elif key in STEPS:
            self.pointed.emit((self._current + STEPS[key]) % len(self._places))
        else:
            self.chosen.emit(self._current)

    def _row_at(self, position: QPointF) -> int | None:
        view = self.axes
        point = view.mapSceneToView(self.mapToScene(position.toPoint()))
        pixels = np.hypot(*((self._places - (point.x(), point.y())) / view.viewPixelSize()).T)
        return int(pixels.argmin()) if pixels.min() <= REACH_PIXELS else None

    def _neighbour(self, row: int, direction: tuple[int, int]) -> int:
        offsets = self._places - self._places[row]
        ahead, aside = offsets @ direction, np.abs(offsets @ direction[::-1])
        costs = np.where(ahead > 0, ahead + 2 * aside, np.inf)
        return int(costs.argmin()) if np.isfinite(costs.min()) else row
