"""A command's time and memory, with every process that it starts. For Linux."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
VOXLENS = Path(sys.executable).with_name("voxlens")
_SAMPLE_S, _SAMPLES_BETWEEN_SEARCHES = 0.025, 10


class CommandError(Exception):
    """With the last lines that the command printed."""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_s: float
    peak_mb: float
    output: str
    remarks: list[tuple[float, str]]
    """The lines of standard error, each with the second at which it came."""


def run(
    command: Sequence[object],
    folder: Path,
    cache: Path | None = None,
    kill_at: Callable[[str], bool] | None = None,
) -> Run:
    """In `folder`, where the cache is too unless it is named. `kill_at` reads each remark."""
    places = {"VOXLENS_CACHE": str(cache or folder / "cache"), "PYTHONPATH": str(ROOT)}
    environment = os.environ | places
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    remarks, killed, sizes, ended = [], False, [0], threading.Event()
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        with subprocess.Popen(
            [str(word) for word in command],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            errors="replace",
        ) as process:
            threading.Thread(target=_sample, args=(process.pid, sizes, ended), daemon=True).start()
            for line in process.stderr:
                remarks.append((time.perf_counter() - began, line.rstrip()))
                if not killed and kill_at and kill_at(line):
                    process.kill()
                    killed = True
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            ended.set()
        output.seek(0)
        printed = output.read()
    if status and not killed:
        last = [*printed.splitlines()[-3:], *(line for _, line in remarks[-8:])]
        raise CommandError("\n".join(last))
    # The kernel's mark misses no spike, but starts from this script's own.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        sizes.append(usage.ru_maxrss * 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, max(sizes) / 2**20, printed, remarks)


def _sample(pid: int, sizes: list[int], ended: threading.Event) -> None:
    first, others = psutil.Process(pid), []
    while not ended.wait(_SAMPLE_S):
        with suppress(psutil.Error):
            if len(sizes) % _SAMPLES_BETWEEN_SEARCHES == 0:
                others = first.children(recursive=True)
            sizes.append(sum(map(_resident, (first, *others))))


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
