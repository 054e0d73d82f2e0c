"""The window's background threads, named so that they can be waited for."""

import threading
import time
from collections.abc import Callable

PREFIX = "voxlens "
# Qt crashes if an object dies on another thread than its own, as it would where the thread that
# runs its method holds the last reference.
_held: dict[threading.Thread, object] = {}


def start_thread(name: str, target: Callable[..., object], *args: object) -> threading.Thread:
    # A daemon, because a frozen audio device can hold its thread for ever.
    thread = threading.Thread(target=target, args=args, name=PREFIX + name, daemon=True)
    thread.start()
    _release_finished()
    _held[thread] = target, args
    return thread


def wait_for_threads(seconds: float) -> list[str]:
    """Return the names of those still running after `seconds`."""
    deadline = time.monotonic() + seconds
    threads = [thread for thread in threading.enumerate() if thread.name.startswith(PREFIX)]
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    _release_finished()
    return [thread.name for thread in threads if thread.is_alive()]


def _release_finished() -> None:
    if threading.current_thread() is threading.main_thread():
        for thread in [each for each in list(_held) if not each.is_alive()]:
            del _held[thread]
