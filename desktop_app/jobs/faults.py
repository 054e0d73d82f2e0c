"""The one way in for the window's unexpected errors: to the log, and to whoever shows them."""

import threading
from collections import Counter
from collections.abc import Callable

from engine.errors import VoxlensError
from engine.faults.log import log_entry, write_log
from engine.faults.traces import trace_of

watchers: list[Callable[[str, bool], None]] = []
"""Called, on any thread, with each new kind of fault's entry, and whether the log took it."""
_counts: Counter[str] = Counter()
_counting = threading.RLock()


def report(error: BaseException) -> None:
    """Of an error that may pass several hands. One that the user can fix is no fault."""
    if not isinstance(error, VoxlensError) and not vars(error).get("reported"):
        vars(error)["reported"] = True
        report_trace("the window", trace_of(error))


def report_trace(where: str, trace: str) -> None:
    """A fault that repeats is logged the first time, the tenth, the hundredth and so on."""
    with _counting:
        _counts[trace] += 1
        if str(count := _counts[trace]).rstrip("0") != "1":
            return
        entry = log_entry(where if count == 1 else f"{where}, {count:,} times now", trace)
        logged = write_log(entry) is not None
    for watcher in watchers.copy() if count == 1 else ():
        watcher(entry, logged)
