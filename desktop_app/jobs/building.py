"""Widgets can be built only on the GUI thread, so a large view is built a part at a time."""

import time
from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer

TURN_S = 0.01
"""Laying out and painting what was built takes about as long again."""


class Building(QObject):
    """Goes through `steps` between the window's other events, for as long as its parent lives."""

    def __init__(self, parent: QObject, steps: Iterable[object]) -> None:
        super().__init__(parent)
        self._steps = iter(steps)
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._take_turn)
        self._timer.start()

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def _take_turn(self) -> None:
        deadline = time.monotonic() + TURN_S
        for _ in self._steps:
            if time.monotonic() > deadline:
                self._timer.start()
                return
