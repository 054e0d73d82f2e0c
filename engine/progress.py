"""How long jobs tell their caller how far they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage in plain words, the steps done, and the total (0 where unknown)."""


def ignore_progress(stage: str, done: int, total: int) -> None:
    """The default for callers who do not ask."""


def prefixed(progress: Progress, prefix: str) -> Progress:
    """For one of several like jobs, so that its stages say whose they are."""
    return lambda stage, done, total: progress(prefix + stage, done, total)
