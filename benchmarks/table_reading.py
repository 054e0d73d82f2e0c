"""CPU time to read a cohort table, by its size and form: python -m benchmarks.table_reading"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from engine.study.cohort import read_cohort
from engine.study.confound_columns import parse_specs, read_confounds
from engine.study.numbers import read_numbers
from engine.study.recordings import Columns, recordings_in
from engine.study.tables import Table, read_table

Result = TypeVar("Result")
NAMES = ["file", "speaker", "ill"]


def cohort_of(rows: int) -> pd.DataFrame:
    """Every file is called reading.wav, which is the hardest case for finding them."""
    person = np.arange(rows) // 4
    return pd.DataFrame(
        {
            "file": [f"audio/{row}/reading.wav" for row in range(rows)],
            "speaker": [f"{each:06}" for each in person],
            "sex": np.where(person % 2, "female", "male"),
            "age": 20 + person % 60,
            "site": [f"site {each % 7}" for each in person],
            "ill": person // 2 % 2,
            "score": np.random.default_rng(0).random(rows),
        }
    )


def timed(step: str, work: Callable[[], Result]) -> Result:
    start = time.process_time()
    result = work()
    print(f"  {step:<28}{time.process_time() - start:8.3f} s")
    return result


def interpret(table: Table) -> None:
    read_confounds(read_cohort(table, Columns(), "ill", None), parse_specs(["sex", "age", "site"]))
    read_numbers(table, "score")


def measure(rows: int, folder: Path) -> None:
    frame, path = cohort_of(rows), folder / "cohort.csv"
    for name in frame["file"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    frame.to_csv(path, index=False)
    print(f"{rows:,} rows")
    table = timed("read CSV", lambda: read_table(path, NAMES))
    timed("labels, confounds, scores", lambda: interpret(table))
    timed("files as written", lambda: recordings_in(table, Columns()))
    frame.assign(file="C:\\study\\" + frame["file"]).to_csv(path, index=False)
    moved = read_table(path, NAMES)
    timed("files from another machine", lambda: recordings_in(moved, Columns()))
    if rows <= 20_000:
        frame.to_excel(folder / "cohort.xlsx", index=False)
        timed("read XLSX", lambda: read_table(folder / "cohort.xlsx", NAMES))


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or ["6000", "200000"]):
        with tempfile.TemporaryDirectory() as scratch:
            measure(count, Path(scratch))
