"""The longest that the window's event loop waits, in each main action. For Linux.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.window_stalls DATA [--sizes small]

A timer beats every 5 ms, and a stall is the time between two beats. On a busy machine, trust the
GUI thread's own processor time, and the process's, which also counts a thread that holds the GIL.
It exits with 1 if a stall reaches 100 ms.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LIMIT_MS, BEAT_MS = 100, 5
_QUIET_S = 0.3
"""Longer than any pause before a filter or a forecast starts."""


class Stall(NamedTuple):
    clock: float = 0
    own: float = 0
    process: float = 0


class Pulse:
    def __init__(self) -> None:
        self.action = "Launch, from the window's showing"
        self.longest: dict[str, Stall] = {}
        self._last = self._now()

    def beat(self) -> None:
        last, self._last = self._last, self._now()
        clock, own, process = (1000 * (b - a) for a, b in zip(last, self._last, strict=True))
        stall = Stall(clock, own, min(clock, process))
        self.longest[self.action] = Stall(*map(max, stall, self.longest.get(self.action, Stall())))

    @staticmethod
    def _now() -> tuple[float, float, float]:
        return time.perf_counter(), time.thread_time(), time.process_time()


def watch(inputs: Path, scratch: Path, parts: list[str]) -> bool:
    """Whether every stall was short."""
    # Not at the top, since the workers import this module too.
    from PySide6.QtCore import Qt, QTimer

    from benchmarks.shown_window import shown_window, virtual_sound
    from benchmarks.window_tour import PARTS, Tour
    from tests.desktop_app.user import is_busy, wait_until

    def settle() -> None:
        busy_at = time.monotonic()

        def at_rest() -> bool:
            nonlocal busy_at
            if is_busy(window):
                busy_at = time.monotonic()
            return time.monotonic() - busy_at > _QUIET_S

        wait_until(at_rest)

    with virtual_sound(scratch) as sound, shown_window(scratch) as window:
        pulse, tour = Pulse(), Tour(window, sound, inputs, scratch)
        timer = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(pulse.beat)
        timer.start()
        try:
            for part in parts or PARTS:
                for action in getattr(tour, part)():
                    settle()
                    pulse.action = action or pulse.action
                settle()
        finally:
            timer.stop()
            print("| Action | Longest stall | GUI thread | Process |", "|---" * 4 + "|", sep="\n")
            for action, stall in pulse.longest.items():
                print(f"| {action} |", *(f"{each:.0f} ms |" for each in stall))
    return all(stall.clock < LIMIT_MS for stall in pulse.longest.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="holds crema-d/")
    parser.add_argument("--sizes", nargs="+", default=["small", "large"])
    parser.add_argument("--parts", nargs="+", default=[], help="of those in window_tour.py")
    given = parser.parse_args()
    if len(given.sizes) > 1:
        # A process each, so that each pays for its own imports.
        command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--sizes"]
        return max([subprocess.run([*command, size]).returncode for size in given.sizes])
    with tempfile.TemporaryDirectory() as name:
        scratch, (size,) = Path(name), given.sizes
        os.environ.setdefault("VOXLENS_CACHE", str(scratch / "cache"))
        os.environ["VOXLENS_MODELS"] = str(scratch / "models")
        making = [sys.executable, "-m", "benchmarks.wide_inputs", given.data, size, scratch / size]
        subprocess.run(making, check=True)
        return not watch(scratch / size, scratch, given.parts)


if __name__ == "__main__":
    sys.exit(main())
