"""Playing part of a recording on the default loudspeaker."""

import threading
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_app.devices.portaudio import BLOCK_S, output_rate, running_stream
from desktop_app.jobs.job import Job
from engine.audio.resampling import Resampler
from engine.audio.samples import Samples
from engine.progress import Progress

LATENCY_S = 0.1


class Player(QObject):
    moved = Signal(float)
    """The place in the recording that is being heard, in seconds."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self.job.progressed.connect(self._move)
        self._stop = threading.Event()
        self._start = self._end = 0.0

    def play(self, samples: Samples, rate: int, start: float, end: float) -> None:
        self.stop()
        self._stop, self._start, self._end = threading.Event(), start, end
        stretch = samples[round(start * rate) : round(end * rate)]
        self.job.start("Playing", partial(_play, stretch, rate, self._stop))

    def stop(self) -> None:
        self._stop.set()
        self.job.cancel()

    def _move(self, stage: str, done: int, total: int) -> None:
        self.moved.emit(self._start + (self._end - self._start) * done / max(total, 1))


def _play(samples: Samples, rate: int, stop: threading.Event, progress: Progress) -> None:
    device_rate = output_rate(rate)
    resampler = Resampler(rate, device_rate)
    with running_stream("OutputStream", device_rate, latency=LATENCY_S) as stream:
        size, delay = round(BLOCK_S * rate), round(stream.latency * rate)
        # Silence follows the end, until the end has been heard.
        for first in range(0, len(samples) + delay + size, size):
            if stop.is_set():
                return
            block = samples[first : first + size]
            stream.write(resampler.feed(np.pad(block, (0, size - len(block)))))
            progress("Playing", min(max(first + size - delay, 0), len(samples)), len(samples))
