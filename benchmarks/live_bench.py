"""The real window on a virtual microphone, with a stopwatch from each window's end to its point."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

from benchmarks.shown_window import shown_window, virtual_sound
from desktop_app.pages.live.page import LivePage
from desktop_app.window import Window
from engine.audio.decoding import read_audio
from engine.audio.gap_watch import Arrival
from tests.desktop_app.sound_server import SoundServer

RATE = 48_000
HOP = RATE // 2


def write_speech(corpus: Path, path: Path, seconds: float) -> None:
    """One actor, calm at first, over and over. No sample is 0, so any silence is a fault."""
    clips = sorted((corpus / "1001").iterdir(), key=lambda clip: ("_NEU_" not in clip.name, clip))
    voice = np.concatenate([read_audio(clip, rate=RATE).samples for clip in clips])
    steps = np.rint(voice / np.abs(voice).max() * 2**14).astype(np.int16)
    steps[steps == 0] = 1
    frames = round(seconds * RATE)
    with soundfile.SoundFile(path, "w", RATE, 1, "PCM_16") as file:
        for start in range(0, frames, len(steps)):
            file.write(steps[: frames - start])


def run_until(done: Callable[[], object], seconds: float = 600) -> None:
    loop, timer, deadline = QEventLoop(), QTimer(interval=200), time.monotonic() + seconds
    timer.timeout.connect(lambda: (done() or time.monotonic() > deadline) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    if time.monotonic() > deadline:
        raise SystemExit(f"Gave up waiting after {seconds:.0f} s.")


@contextmanager
def live_window() -> Iterator[tuple[Window, LivePage, SoundServer, Path]]:
    """Listening, with the starter ready. It writes only to a temporary folder."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["VOXLENS_CACHE"] = str(folder / "cache")
        with virtual_sound(folder, RATE) as server, shown_window(folder) as window:
            page, models = window.go_to(LivePage), window.workspace.models
            run_until(lambda: page.source.listening and (models.ready or models.problem))
            if models.problem:
                raise SystemExit(str(models.problem))
            yield window, page, server, folder


class Stopwatch(QObject):
    """Make it before the take starts.

    A window ends when its last sample reaches the sound server, as worked out from the arrival of
    its block and the backlog behind it. The point is on screen once the trace has been painted.
    """

    def __init__(self, page: LivePage) -> None:
        super().__init__()
        self.delays: list[tuple[float, float]] = []
        """For each score, its time in the take and its delay, in seconds."""
        self.readings = 0
        self._page, self._ends, self._painted = page, {}, 0.0
        microphone = page.source.microphone
        hear = microphone._hear

        def timed(block: Any, arrival: Arrival) -> None:
            take = page.session.take if page.recording else None
            before = take.frames if take else 0
            if take and (before + len(block)) // HOP > before // HOP:
                beyond = (before + len(block)) % HOP / RATE
                ended = arrival.time - max(arrival.backlog, 0) - beyond
                self._ends[(before + len(block)) // HOP / 2] = ended
            hear(block, arrival)

        microphone._hear = timed
        page.trace.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and (session := self._page.session):
            new = [each for each in session.readings if each.time > self._painted]
            if new:
                self._painted = new[-1].time
                QTimer.singleShot(0, lambda: self._stop(new))
        return False

    def _stop(self, readings: list[Any]) -> None:
        now = time.monotonic()
        self.readings += len(readings)
        for reading in readings:
            ended = self._ends.pop(reading.time, None)
            if ended is not None and reading.score is not None:
                self.delays.append((reading.time, now - ended))

    def summary(self, counts: Callable[[float], bool] = lambda time: True) -> str:
        delays = [1000 * delay for time, delay in self.delays if counts(time)]
        if not delays:
            return "no scores"
        median, high, worst = np.quantile(delays, [0.5, 0.99, 1])
        return (
            f"p50 {median:.0f} ms, p99 {high:.0f} ms, worst {worst:.0f} ms, of {len(delays)} scores"
        )
