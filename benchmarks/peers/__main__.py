"""Each peer beside Voxlens, on the same input and cores, as a Markdown table and as JSON.

Downloads and bytecode are warm on both sides, and feature caches are empty. Memory is that of
the whole tree of processes. It exits with 1 if a row could not be run.
"""

import argparse
import json
import sys
import tempfile
import time
import traceback
from dataclasses import asdict
from functools import partial
from pathlib import Path

from benchmarks.peers import embeddings, evaluations
from benchmarks.peers.contest import Bench
from benchmarks.peers.table import COLUMNS, line, machine, result_line
from benchmarks.processes import run
from engine.encoders.device import best_device

CONTESTS = {
    "opensmile": evaluations.against_opensmile,
    "whisper": evaluations.against_whisper,
    "clips": embeddings.hour_of_clips,
    "long": embeddings.hour_in_one_file,
    "live": embeddings.live_window,
    **{name: partial(embeddings.speakers, name) for name in embeddings.SPEAKER_ROWS},
    "second": evaluations.second_evaluation,
}
SCRIPTS = {"gpu": "benchmarks.gpu", "peak": "benchmarks.encoder_speed"}
"""Those that print a table of their own."""
NO_GPU = line("Embedding on a GPU", "transformers, batched", "", "", "unmeasured", "10×")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    names = [*CONTESTS, *SCRIPTS]
    parser.add_argument("data", type=Path, help="holds crema-d/ and emodb/")
    parser.add_argument("rows", nargs="*", help=f"by default all of: {' '.join(names)}")
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers/bin/python"))
    parser.add_argument("--clips", type=int, help="at most so many a row, to try it out")
    parser.add_argument("--repeats", type=int, help="at most so many a row")
    parser.add_argument("--json", type=Path, default=Path("build/bench.json"))
    given = parser.parse_args()
    if unknown := set(given.rows) - set(names):
        parser.error(f"there is no row {min(unknown)}. Choose from: {' '.join(names)}")
    if not all((given.data / name / "cohort.csv").exists() for name in ("crema-d", "emodb")):
        parser.error(f"{given.data} lacks crema-d/cohort.csv or emodb/cohort.csv")
    given.rows = given.rows or names
    return given


def measure(name: str, bench: Bench) -> dict[str, list]:
    """Lines for the table, results for the JSON, and whatever goes below the table."""
    if name in CONTESTS:
        results = list(CONTESTS[name](bench))
        records = [asdict(each) | {"ratio": each.ratio} for each in results]
        return {"lines": [*map(result_line, results)], "results": records}
    if name == "gpu" and best_device() != "cuda":
        return {"lines": [NO_GPU]}
    return {
        "below": [run([sys.executable, "-m", SCRIPTS[name], bench.data], bench.folder()).output]
    }


def main() -> int:
    given, rows = arguments(), {}
    given.json.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        places = given.data.resolve(), given.peers.absolute(), Path(scratch)
        bench = Bench(*places, given.clips, given.repeats)
        print(described := machine(bench), end="\n\n")
        print(line(*COLUMNS), line(*["---"] * len(COLUMNS)), sep="\n", flush=True)
        for name in given.rows:
            began = time.perf_counter()
            try:
                rows[name] = measure(name, bench)
            except Exception:
                rows[name] = {"lines": [line(name, "", "", "", "**failed**")]}
                rows[name]["error"] = traceback.format_exc()
            rows[name]["took_s"] = time.perf_counter() - began
            for text in rows[name].get("lines", ()):
                print(text, flush=True)
            given.json.write_text(json.dumps({"machine": described, "rows": rows}, indent=2))
    for row in rows.values():
        for text in row.get("below", ()):
            print(f"\n{text}", end="")
        if "error" in row:
            print(f"\n{row['error']}", file=sys.stderr)
    return any("error" in row for row in rows.values())


if __name__ == "__main__":
    sys.exit(main())
