"""Timing within a process. Both environments import it, so it needs no package."""

import csv
import json
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any


def median_times(work: Callable[[Any], object], items: Sequence[Any]) -> tuple[float, float]:
    """Seconds on the clock and of the processors, for one item."""
    times = []
    for item in items:
        began, cpu = time.perf_counter(), time.process_time()
        work(item)
        times.append((time.perf_counter() - began, time.process_time() - cpu))
    wall, cpu = map(statistics.median, zip(*times, strict=True))
    return wall, cpu


def report(**times: tuple[float, float | None]) -> None:
    print(json.dumps(times))


def files_in(table: str) -> list[str]:
    with Path(table).open(newline="") as rows:
        return [row["file"] for row in csv.DictReader(rows)]
