"""Every feature through the command line and the Python API, on a small and a large input.

python -m benchmarks.commands DATA [--sizes small] [--ways command] [--only WORD...]

A command is timed as a whole process, with its peak memory. The calls are timed one after another
in one process, each paying for what it is the first to import. Both start with an empty cache,
and the rows build on each other. heads_speed.py times each head.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import voxlens
from benchmarks.processes import VOXLENS, CommandError, run
from benchmarks.wide_features import FEATURES, Feature

FAILED = "**failed**"


def commands(features: list[Feature], folder: Path) -> dict[str, str]:
    cells = {}
    for feature in features:
        try:
            timed = run([VOXLENS, *feature.command.split()], folder)
            cells[feature.name] = f"{timed.seconds:.2f} s, {timed.peak_mb:.0f} MB"
        except CommandError as error:
            cells[feature.name] = FAILED
            print(f"voxlens {feature.command}\n{error}", file=sys.stderr)
    return cells


def calls(features: list[Feature], folder: Path) -> dict[str, str]:
    script = "import sys, benchmarks.commands as own; own.call_each(sys.argv[1:])"
    timed = run([sys.executable, "-c", script, *(each.name for each in features)], folder)
    cells = json.loads(timed.output.splitlines()[-1])
    if FAILED in cells.values():
        print(*(line for _, line in timed.remarks), sep="\n", file=sys.stderr)
    return cells


def call_each(names: list[str]) -> None:
    cells = {}
    for feature in (each for each in FEATURES if each.name in names and each.call):
        began = time.perf_counter()
        try:
            feature.call()
            cells[feature.name] = f"{time.perf_counter() - began:.2f} s"
        except voxlens.VoxlensError as error:
            cells[feature.name] = FAILED
            print(f"{feature.name}: {error}", file=sys.stderr)
    print(json.dumps(cells))


WAYS = {"command": commands, "call": calls}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda name: Path(name).resolve(), help="holds crema-d/")
    parser.add_argument("--sizes", nargs="+", default=["small", "large"])
    parser.add_argument("--ways", nargs="+", default=list(WAYS), choices=WAYS)
    parser.add_argument("--only", nargs="+", default=[""], help="the rows with any of these words")
    given, columns = parser.parse_args(), {}
    features = [each for each in FEATURES if any(word in each.name for word in given.only)]
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as name:
            inputs = Path(name, "inputs")
            making = [sys.executable, "-m", "benchmarks.wide_inputs", given.data, size, inputs]
            print(run(making, Path(name)).output, flush=True)
            for way in given.ways:
                folder = shutil.copytree(inputs, Path(name, way))
                columns[f"{size.capitalize()}, {way}"] = WAYS[way](features, folder)
    print("| Feature |", *(f"{title} |" for title in columns))
    print("|---" * (len(columns) + 1) + "|")
    for feature in features:
        cells = (column.get(feature.name, "") for column in columns.values())
        print(f"| {feature.name} |", *(f"{cell} |" for cell in cells))
    return any(FAILED in column.values() for column in columns.values())


if __name__ == "__main__":
    sys.exit(main())
