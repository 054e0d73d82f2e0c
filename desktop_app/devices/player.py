"""Playing part of a recording on the default loudspeaker."""

import threading
from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_app.devices.portaudio import BLOCK_S, output_rate, running_stream
from desktop_app.jobs.job import Job
from engine.audio.ranges import Sliceable
from engine.audio.resampling import Resampler
from engine.audio.samples import Samples
from engine.audio.tempo import at_speed
from engine.progress import Progress

LATENCY_S = 0.1


class Player(QObject):
    moved = Signal(float)
    """The place in the recording that is being heard, in seconds."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self.job.progressed.connect(self._move)
        self.looping = False
        """It can be changed while playing."""
        self._stop = threading.Event()

    def play(
        self, samples: Sliceable, rate: int, start: float, end: float, speed: float = 1
    ) -> None:
        self._stop.set()
        self._stop = threading.Event()
        frames = range(round(start * rate), min(round(end * rate), len(samples)))
        self.job.start("Playing", partial(self._play, samples, rate, frames, speed, self._stop))

    def stop(self) -> None:
        self._stop.set()
        self.job.cancel()

    def _move(self, stage: str, frame: int, rate: int) -> None:
        if rate:
            self.moved.emit(frame / rate)

    def _play(
        self,
        samples: Sliceable,
        rate: int,
        frames: range,
        speed: float,
        stop: threading.Event,
        progress: Progress,
    ) -> None:
        device_rate = output_rate(rate)
        resampler = Resampler(rate, device_rate)
        # A far seek in a compressed file is slow, and would starve a stream that had begun.
        samples[frames.start : frames.start + 1]
        with running_stream("OutputStream", device_rate, latency=LATENCY_S) as stream:
            delay = round(stream.latency * device_rate)
            fed = written = 0
            # Where in the recording each block ends, by where in the stream it does.
            unheard = deque([(0, frames.start)])
            for block, reached in self._blocks(samples, rate, frames, speed):
                if stop.is_set():
                    return
                fed += len(block)
                if reached is not None:
                    unheard.append((fed * device_rate // rate, reached))
                sound = resampler.feed(block)
                stream.write(sound)
                written += len(sound)
                while len(unheard) > 1 and unheard[1][0] <= written - delay:
                    unheard.popleft()
                progress("Playing", unheard[0][1], rate)
                if reached is None and written - unheard[-1][0] >= 2 * delay:
                    return

    def _blocks(
        self, samples: Sliceable, rate: int, frames: range, speed: float
    ) -> Iterator[tuple[Samples, int | None]]:
        """Silence follows the end, for as long as it takes for the end to be heard."""
        yield from at_speed(samples, rate, frames, speed)
        while self.looping and frames:
            yield from at_speed(samples, rate, frames, speed)
        while True:
            yield np.zeros(round(BLOCK_S * rate), dtype=np.float32), None
