"""An open microphone, and the take that it is recording."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from desktop_app.devices.inputs import InputDevice
from desktop_app.devices.portaudio import BLOCK_S, recording_stream
from desktop_app.devices.recorder import Recorder
from desktop_app.devices.route_watch import RouteWatch
from desktop_app.jobs.threads import start_thread
from engine.audio.gap_watch import Arrival, GapWatch, clock
from engine.audio.live_channel import LiveChannel
from engine.audio.samples import Samples
from engine.audio.take import Take
from engine.audio.take_log import STOPPED, Gap
from engine.errors import VoxlensError

POLL_S = 0.1
OPENING_POLLS = 100
FROZEN_POLLS = 15
ROUTE_POLL_S = 0.5
CLOSING_S = 10
MOST_WAITING = round(50 / BLOCK_S)


class Microphone(QObject):
    """Good for one opening: after `lost` or `close`, make another.

    PortAudio's callback only copies blocks to a queue. One thread holds the stream, since that can
    hang. Another empties the queue to disk, and waits on neither the device nor the window.
    Requests join the same queue, so a take holds exactly the blocks between its start and its end.
    """

    heard = Signal(object)
    """Every block of samples, recorded or not."""
    recorded = Signal(object)
    """What the take on disk has grown by: a block, or as much silence as has filled a gap."""
    take_ended = Signal(object, object)
    """The closed take, and the error that ended it or None."""
    overflowed = Signal()
    """The take's log has a new gap."""
    lost = Signal(object)

    def __init__(self, device: InputDevice) -> None:
        super().__init__()
        self.device = device
        self._steps: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._closed, self._identified = threading.Event(), threading.Event()
        self._patience = OPENING_POLLS
        self._recorder: Recorder | None = None
        self._watch, self._channel = GapWatch(device.rate), LiveChannel()
        self.settings: dict[str, str] = {}
        """As a take's log has them. They are known by the time that anything is heard."""

    def open(self) -> None:
        self._writer = start_thread("take writer", self._follow_steps)
        start_thread("microphone", self._hold_stream)

    def start_take(self, take: Take, frames: int | None = None) -> None:
        """With `frames`, the take ends by itself at exactly that length."""
        self._steps.put(partial(self._begin_take, take, frames))

    def end_take(self) -> None:
        self._steps.put(lambda: self._record(Recorder.stop))

    def close(self, wait: bool = False) -> None:
        """With `wait`, return when any take is safe. The device is let go in the background."""
        self._steps.put(self._closed.set)
        if wait:
            self._writer.join(CLOSING_S)

    def _copy(self, block: NDArray[np.float32], frames: int, times: Any, status: Any) -> None:
        # Some host APIs give no times, and WASAPI puts the block's in the future by its backlog.
        heard = times.inputBufferAdcTime
        backlog = abs(times.currentTime - heard) if heard and times.currentTime else 0
        arrival = Arrival(clock(), backlog, status.input_overflow)
        # A disk that hangs for this long costs a gap, and not all the memory.
        if self._identified.is_set() and self._steps.qsize() < MOST_WAITING:
            self._steps.put(partial(self._hear, block.copy(), arrival))

    def _hold_stream(self) -> None:
        def lose(cause: str) -> None:
            self._steps.put(partial(self._lose, cause))

        try:
            # The stream's end is the only sign of an unplugged device.
            with recording_stream(self.device, self._copy, lambda: lose("was disconnected")) as it:
                route = RouteWatch(self.device)
                if (
                    self.device.source
                    and (route.source and route.source.name) != self.device.source
                ):
                    lose("cannot be reached")
                self.settings = _settings_of(self.device, it.latency, route)
                self._identified.set()
                while not self._closed.wait(ROUTE_POLL_S):
                    if other := route.intruder():
                        lose(f"was replaced by {other}, from which the last second may come")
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

    def _begin_take(self, take: Take, frames: int | None) -> None:
        self._end_take()
        self._recorder = Recorder(take, frames, self._watch)

    def _hear(self, channels: NDArray[np.float32], arrival: Arrival) -> None:
        self._patience = FROZEN_POLLS
        before = self._channel.number
        block = self._channel.pick(np.nan_to_num(channels, copy=False, posinf=1, neginf=-1))
        gaps, channel = self._watch.add(len(block), arrival), self._channel.number

        def add_to_take(recorder: Recorder) -> None:
            if not recorder.stopped:
                if not recorder.take.frames:
                    recorder.describe({**self.settings, "channel": str(channel)}, block, arrival)
                elif channel != before:
                    recorder.take.mark(f"Recording channel {channel} from here")
                self._pass_on(recorder.write(block))
            self._fill(recorder, gaps)

        self._record(add_to_take)
        self.heard.emit(block)

    def _record(self, step: Callable[[Recorder], None]) -> None:
        if self._recorder:
            try:
                step(self._recorder)
            except VoxlensError as error:
                self._end_take(error)
            else:
                if self._recorder.complete:
                    self._end_take()

    def _fill(self, recorder: Recorder, gaps: list[Gap]) -> None:
        for gap in gaps:
            before = recorder.take.frames
            if recorder.fill(gap):
                self._pass_on(np.zeros(recorder.take.frames - before, dtype=np.float32))
                self.overflowed.emit()

    def _pass_on(self, samples: Samples) -> None:
        if len(samples):
            self.recorded.emit(samples)

    def _end_take(self, problem: Exception | None = None) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            with suppress(VoxlensError):
                self._fill(recorder, self._watch.overflows())
            try:
                recorder.take.close(str(problem) if problem else STOPPED)
            except VoxlensError as error:
                problem = problem or error
            self.take_ended.emit(recorder.take, problem)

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


def _settings_of(device: InputDevice, latency: float, route: RouteWatch) -> dict[str, str]:
    source = route.source
    return {
        "name": device.name,
        "host API": device.host,
        "rate": str(device.rate),
        "channels": str(device.channels),
        "latency": f"{latency:.3f}",
        **({"source": source.description, "source volume": source.volume} if source else {}),
    }
