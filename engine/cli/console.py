"""All that commands print. Progress and remarks go to standard error, so results can be piped."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.phrases import printable
from engine.progress import Progress

_SECONDS_BETWEEN_LINES = 5


def say(*lines: str) -> None:
    """Unlike `print`, it lets no escape code in someone's label or file name reach the terminal."""
    print(printable("\n".join(lines)))


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal, and an occasional line in a log."""
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task("Starting", total=None)

        def show(stage: str, done: int, total: int) -> None:
            nonlocal task
            stage = escape(printable(stage))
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
