"""An open microphone, and the take that it is recording."""

import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from desktop_app.devices.portaudio import InputDevice, running_stream
from desktop_app.jobs.threads import start_thread
from engine.audio.samples import Samples
from engine.audio.take import Take
from engine.audio.take_log import STOPPED
from engine.errors import VoxlensError

LATENCY_S = 0.2
POLL_S = 0.1
OPENING_POLLS = 100
FROZEN_POLLS = 18
CLOSING_S = 10


class Microphone(QObject):
    """Good for one opening: after `lost` or `close`, make another.

    PortAudio's callback only copies blocks to a queue. One thread holds the stream, since that can
    hang. Another empties the queue to disk, and waits on neither the device nor the window.
    Requests join the same queue, so a take holds exactly the blocks between its start and its end.
    """

    heard = Signal(object)
    """Every block of samples, recorded or not."""
    recorded = Signal(object)
    """A block that is now on disk."""
    take_ended = Signal(object, object)
    """The closed take, and the error that ended it or None."""
    overflowed = Signal()
    lost = Signal(object)

    def __init__(self, device: InputDevice) -> None:
        super().__init__()
        self.device = device
        self._steps: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._patience = OPENING_POLLS
        self._take: Take | None = None

    def open(self) -> None:
        self._writer = start_thread("take writer", self._follow_steps)
        start_thread("microphone", self._hold_stream)

    def start_take(self, take: Take, frames: int | None = None) -> None:
        """With `frames`, the take ends by itself at exactly that length."""
        self._steps.put(partial(self._begin_take, take, frames))

    def _begin_take(self, take: Take, frames: int | None) -> None:
        self._take, self._longest = take, frames
        take.describe({"name": self.device.name, "rate": str(self.device.rate)})

    def end_take(self) -> None:
        self._steps.put(self._end_take)

    def close(self, wait: bool = False) -> None:
        """With `wait`, return when any take is safe. The device is let go in the background."""
        self._steps.put(self._closed.set)
        if wait:
            self._writer.join(CLOSING_S)

    def _hold_stream(self) -> None:
        def copy(block: Samples, frames: int, time: Any, status: Any) -> None:
            self._steps.put(partial(self._hear, block[:, 0].copy(), status.input_overflow))

        try:
            with running_stream(
                "InputStream",
                self.device.rate,
                device=self.device.index,
                latency=LATENCY_S,
                callback=copy,
                # The only sign of an unplugged device.
                finished_callback=lambda: self._steps.put(partial(self._lose, "was disconnected")),
            ):
                self._closed.wait()
        except VoxlensError as error:
            self._steps.put(partial(self._fail, error))

    def _follow_steps(self) -> None:
        # Polls are counted, not timed, so that a pause of the whole program is no frozen device.
        empty_polls = 0
        try:
            while not self._closed.is_set():
                try:
                    step = self._steps.get(timeout=POLL_S)
                except queue.Empty:
                    empty_polls += 1
                    if empty_polls >= self._patience:
                        self._lose("stopped sending sound")
                else:
                    empty_polls = 0
                    step()
        except Exception as error:
            self._fail(error)
        self._end_take()

    def _hear(self, block: Samples, overflowed: bool) -> None:
        self._patience = FROZEN_POLLS
        if self._take:
            kept = block[: None if self._longest is None else self._longest - self._take.frames]
            try:
                self._take.write(kept)
            except VoxlensError as error:
                self._end_take(error)
            else:
                self.recorded.emit(kept)
                if overflowed:
                    self.overflowed.emit()
                if self._take.frames == self._longest:
                    self._end_take()
        self.heard.emit(block)

    def _end_take(self, problem: Exception | None = None) -> None:
        take, self._take = self._take, None
        if take:
            try:
                take.close(str(problem) if problem else STOPPED)
            except VoxlensError as error:
                problem = problem or error
            self.take_ended.emit(take, problem)

    def _lose(self, cause: str) -> None:
        self._fail(
            VoxlensError(
                f"The microphone “{self.device.name}” {cause}. Check its cable, and look again."
            )
        )

    def _fail(self, error: Exception) -> None:
        self._closed.set()
        self._end_take(error)
        self.lost.emit(error)
