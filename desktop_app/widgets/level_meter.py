"""How loud the microphone is, as a bar and in words."""

from collections import deque

import numpy as np
from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_app.widgets.controls import Label, set_style
from desktop_app.widgets.layout import row
from engine.audio.level import level_db
from engine.audio.microphone_check import QUIET_DB
from engine.audio.quality import clipped_share
from engine.audio.samples import Samples

FLOOR_DB = -70
BLOCKS_PER_READING = 4
READINGS_REMEMBERED = 25


class LevelMeter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar = QProgressBar(textVisible=False, minimum=FLOOR_DB, maximum=0)
        self.bar.setAccessibleName("Microphone level, in decibels below full scale")
        self.words = Label(role="muted")
        self.words.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("No signal: is it muted?  ")
        )
        self.setLayout(row(Label("Level", "muted"), self.bar, self.words, grow=self.bar))
        self._blocks: list[Samples] = []
        # The words describe the last two seconds, so that they can be read.
        self._recent: deque[tuple[float, bool, bool]] = deque(maxlen=READINGS_REMEMBERED)
        self.reset()

    def reset(self) -> None:
        self._blocks.clear()
        self._recent.clear()
        self.bar.setValue(FLOOR_DB)
        self._say("Not listening")

    def add(self, block: Samples) -> None:
        self._blocks.append(block)
        if len(self._blocks) < BLOCKS_PER_READING:
            return
        samples, self._blocks = np.concatenate(self._blocks), []
        level = min(max(level_db(samples), FLOOR_DB), 0)
        self._recent.append((level, clipped_share(samples) > 0, bool(samples.any())))
        levels, clipped, alive = zip(*self._recent, strict=True)
        self.bar.setValue(round(level))
        if any(clipped):
            self._say("Too loud: clipping", "alert")
        elif not any(alive):
            self._say("No signal: is it muted?")
        else:
            self._say("Quiet" if max(levels) < QUIET_DB else "Good level")

    def _say(self, text: str, role: str = "muted") -> None:
        self.words.setText(text)
        for part in (self.words, self.bar):
            set_style(part, "role", role)
