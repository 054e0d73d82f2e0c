"""Playing a recording straight from its file."""

import math
from functools import partial

from PySide6.QtCore import QObject, Signal

from desktop_app.devices.player import Player
from desktop_app.jobs import tasks
from desktop_app.jobs.job import Job
from engine.audio.samples import Audio


class ClipPlayer(QObject):
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.player = Player(self)
        self._reading = Job(self)
        self._reading.succeeded.connect(self._play)
        for job in (self._reading, self.player.job):
            job.failed.connect(self.failed)

    def play(self, path: str, start: float, end: float, channel: int) -> None:
        first, last = (None if math.isnan(time) else time for time in (start, end))
        self._reading.start("Reading", partial(tasks.read_clip, path, first, last, channel or None))

    def stop(self) -> None:
        self._reading.cancel()
        self.player.stop()

    def _play(self, audio: Audio) -> None:
        self.player.play(audio.samples, audio.rate, 0, len(audio.samples) / audio.rate)
