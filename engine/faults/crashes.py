"""Native crashes. The dying process can only leave a note, which another makes fit for the log."""

import faulthandler
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from engine.faults.traces import trace_of_crash
from engine.locations import crashes_folder

_STALE_S = 30 * 24 * 3600


@contextmanager
def noting_crashes(role: str) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):
            crashes_folder().mkdir(parents=True, exist_ok=True)
            stack.callback(take_crash, role, os.getpid())
            faulthandler.enable(stack.enter_context(_note(role, os.getpid()).open("wb")))
            stack.callback(faulthandler.disable)
        yield


def take_crash(role: str, process: int | None) -> str:
    """The trace that an ended process left, if any. Its note is deleted."""
    return _taken(_note(role, process))


def take_earlier_crashes(role: str) -> list[str]:
    """An empty note is a running process's, or a killed one's."""
    traces = []
    for note in crashes_folder().glob("*.txt"):
        with suppress(OSError):
            if note.stat().st_size and note.match(f"{role}-*"):
                traces.append(_taken(note))
            elif time.time() - note.stat().st_mtime > _STALE_S:
                note.unlink()
    return list(filter(None, traces))


def _note(role: str, process: int | None) -> Path:
    return crashes_folder() / f"{role}-{process}.txt"


def _taken(note: Path) -> str:
    try:
        dump = note.read_text(errors="replace")
        # Windows refuses while its process runs, and there it also notes faults that were handled.
        note.unlink()
    except OSError:
        return ""
    return trace_of_crash(dump)
