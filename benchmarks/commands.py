"""Whole-process times and peak memory of the main commands, from an empty cache and a full one.

Linux counts this script's own memory, about 100 MB, as the least that a command can have.
python benchmarks/commands.py DATA, where DATA holds crema-d/ and emodb/.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

VOXLENS = Path(sys.executable).with_name("voxlens")
CONFOUNDS = "--confound sex --confound age=30,50 --out report"


def timed(name: str, line: str, folder: Path) -> None:
    environment = os.environ | {"VOXLENS_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([VOXLENS, *line.split()], cwd=folder, env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"voxlens {line} failed")
    seconds = time.perf_counter() - start
    print(f"| {name} | {seconds:.2f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True)


def main(data: Path, folder: Path) -> None:
    (folder / "data").symlink_to(data)
    random = np.random.default_rng(0)
    people = {"sex": random.choice(["f", "m"], 400), "age": random.integers(20, 80, 400)}
    people |= {"ill": random.integers(0, 2, 400), "score": random.random(400)}
    pd.DataFrame(people).to_csv(folder / "people.csv", index=False)
    calm = " ".join(f"--baseline data/emodb/audio/03a0{n}.flac" for n in ("1Nc", "2Nc", "5Nd"))
    timed("`--help`", "--help", folder)
    timed("`predict`, one short file", f"predict data/emodb/audio/03a01Wa.flac {calm}", folder)
    timed("`audit`, 400 people", f"audit people.csv --target ill --score score {CONFOUNDS}", folder)
    for corpus in ("emodb", "crema-d"):
        line = f"evaluate data/{corpus}/cohort.csv --target stress {CONFOUNDS}"
        timed(f"`evaluate`, {corpus}, empty cache", line, folder)
        timed(f"`evaluate`, {corpus}, cached", line, folder)
    timed("`study import`, emodb", "study import study data/emodb/cohort.csv", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
