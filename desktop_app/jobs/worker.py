"""A process for batch work, so that it can be killed, and can crash, without the window."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from desktop_app.jobs import faults
from desktop_app.windows_process import give_streams, lower_priority
from engine.encoders.device_status import announce, watchers
from engine.errors import VoxlensError
from engine.faults.crashes import noting_crashes, take_crash
from engine.faults.traces import ElsewhereError, trace_of
from engine.progress import Progress

Task = Callable[[Progress], object]
NICENESS = 5
ROLE = "worker"


class Worker:
    """`run` blocks, so call it on a thread; `kill` is for any thread, and is final."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._killed = False
        self._process: BaseProcess | None = None

    def run(self, task: Task, progress: Progress) -> object:
        process = self._living_process()
        news: dict[str, Callable[..., None]] = {"progress": progress, "device": announce}
        try:
            self._pipe.send(task)
            while (message := self._pipe.recv())[0] in news:
                news[message[0]](*message[1])
        except (EOFError, OSError):
            process.join()
            crash = take_crash(ROLE, process.pid)
            if not self._killed:
                trace = f"It ended with exit code {process.exitcode}\n{crash}".strip()
                faults.report_trace("a worker process", trace)
            raise VoxlensError(
                f"The background work stopped without warning (exit code {process.exitcode}), "
                "perhaps for lack of memory. Close other programs and try again."
            ) from None
        kind, outcome = message
        if kind == "error":
            raise outcome
        return outcome

    def kill(self) -> None:
        with self._lock:
            self._killed = True
            if self._process:
                self._process.kill()
                take_crash(ROLE, self._process.pid)

    def _living_process(self) -> BaseProcess:
        with self._lock:
            if self._killed:
                raise VoxlensError("The work was cancelled.")
            if self._process is None or not self._process.is_alive():
                # A fork would inherit Qt's and PortAudio's threads in whatever state they were.
                context = multiprocessing.get_context("spawn")
                self._pipe, far_end = context.Pipe()
                self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
                self._process.start()
                far_end.close()
            return self._process


@noting_crashes(ROLE)
def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the window.
    give_streams()
    _give_way()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    sending = threading.Lock()  # A task may report progress from several threads.

    def send(kind: str, content: object) -> None:
        with sending:
            pipe.send((kind, content))

    watchers.append(lambda *status: send("device", status))
    while True:
        try:
            task = pipe.recv()
        except EOFError:
            return
        try:
            send("result", task(lambda *step: send("progress", step)))
        except VoxlensError as error:
            send("error", error)
        except Exception as error:
            # Libraries' exceptions do not all survive pickling, and no traceback does.
            send("error", ElsewhereError(repr(error), trace_of(error)))


def _give_way() -> None:
    """A take and its live score come first."""
    lower_priority()
    if hasattr(os, "nice"):
        os.nice(max(0, NICENESS - os.nice(0)))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
