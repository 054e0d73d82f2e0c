"""Progress and remarks, on standard error so that results can be piped."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.progress import Progress

_SECONDS_BETWEEN_LINES = 5


def remark(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal, and an occasional line in a log."""
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task("Starting", total=None)

        def show(stage: str, done: int, total: int) -> None:
            nonlocal task
            if stage != bars.tasks[0].description:
                bars.remove_task(task)
                task = bars.add_task(stage, total=total or None)
            bars.update(task, completed=done)

        yield show


class _ProgressLines:
    def __init__(self) -> None:
        self._stage = ""
        self._shown_at = 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage or time.monotonic() - self._shown_at > _SECONDS_BETWEEN_LINES:
            self._stage, self._shown_at = stage, time.monotonic()
            remark(f"{stage}: {done} of {total}" if total else f"{stage}...")
