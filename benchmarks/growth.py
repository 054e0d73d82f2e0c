"""How time and memory grow with hours and speakers, for one long file, and after a kill.

python -m benchmarks.growth DATA [--cohorts 1:100 10:1000 100:10000] [--long 10] [--resume 2]

DATA holds crema-d/. An hour takes 115 MB in the scratch folder, and each input is removed after
its run. A stage lasts from its first progress line to the next stage's.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from benchmarks.made_speech import write_cohort, write_recording
from benchmarks.processes import VOXLENS, Run, run

EVALUATE = "evaluate cohort.csv --target stress --confound sex --confound age=30,50 --out report"
PROGRESS = re.compile(r"(?P<stage>.+?)(?:: (?P<done>\d+) of (?P<total>\d+)|\.\.\.)$")
KILLED_AT = 0.4


def stages(timed: Run) -> str:
    found = [(at, match["stage"]) for at, line in timed.remarks if (match := PROGRESS.match(line))]
    seconds: Counter[str] = Counter()
    for (began, stage), (ended, _) in pairwise([(0, "Start-up"), *found, (timed.seconds, "")]):
        seconds[stage] += ended - began
    return "; ".join(f"{stage} {took:.1f}" for stage, took in seconds.items() if took >= 0.05)


def show(work: str, hours: float, timed: Run, outcome: str) -> None:
    figures = f"{timed.seconds:.1f} s | {timed.cpu_s:.0f} s | {timed.seconds / hours:.1f} s"
    print(
        f"| {work} | {figures} | {timed.peak_mb:.0f} MB | {stages(timed)} | {outcome} |", flush=True
    )


def results_in(folder: Path) -> dict:
    return json.loads((folder / "report" / "results.json").read_text())


def evaluate(data: Path, folder: Path, hours: float, speakers: int) -> None:
    write_cohort(data, folder, hours, speakers)
    for cache in ("empty cache", "cached"):
        timed, results = run([VOXLENS, *EVALUATE.split()], folder), results_in(folder)
        kinds = ", ".join(sorted({each["kind"] for each in results["findings"]})) or "none"
        outcome = f"{results['counts']['recordings']:,} recordings; findings: {kinds}"
        show(f"`evaluate`, {hours:g} h, {speakers:,} speakers, {cache}", hours, timed, outcome)


def predict(data: Path, folder: Path, hours: float) -> None:
    write_recording(data, folder / "long.wav", hours * 3600)
    timed = run([VOXLENS, "predict", "long.wav", "--baseline-first", 30, "--windows"], folder)
    windows = len(timed.output.splitlines()) - 1
    show(f"`predict`, one file of {hours:g} h", hours, timed, f"{windows:,} windows")


def resume(data: Path, folder: Path, hours: float) -> None:
    write_cohort(data, folder, hours, max(10, round(100 * hours)))
    command = [VOXLENS, *EVALUATE.split()]
    whole, expected = run(command, folder, folder / "other cache"), results_in(folder)
    last = []

    def is_midway(line: str) -> bool:
        last[:] = [line.strip()]
        match = PROGRESS.match(line)
        return bool(
            match and match["done"] and int(match["done"]) > KILLED_AT * int(match["total"])
        )

    killed, resumed = run(command, folder, kill_at=is_midway), run(command, folder)
    same = results_in(folder)["metrics"] == expected["metrics"]
    show(f"`evaluate`, {hours:g} h, left to finish", hours, whole, "")
    show("The same, killed", hours, killed, f"At “{last[0]}”")
    show("The same, resumed", hours, resumed, f"{'The same' if same else 'OTHER'} metrics")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda name: Path(name).resolve())
    sizes = ["1:100", "10:1000", "100:10000"]
    parser.add_argument("--cohorts", nargs="*", default=sizes, metavar="HOURS:SPEAKERS")
    parser.add_argument("--long", nargs="*", default=[10], type=float, metavar="HOURS")
    parser.add_argument("--resume", nargs="*", default=[2], type=float, metavar="HOURS")
    parser.add_argument("--scratch", type=Path, help="where the audio is made")
    given = parser.parse_args()
    cohorts = [size.split(":") for size in given.cohorts]
    print("| Work | Time | CPU | An audio hour | Peak memory | Seconds by stage | Outcome |")
    print("|---" * 7 + "|")
    for measure, *size in [
        *((evaluate, float(hours), int(speakers)) for hours, speakers in cohorts),
        *((predict, hours) for hours in given.long),
        *((resume, hours) for hours in given.resume),
    ]:
        with tempfile.TemporaryDirectory(dir=given.scratch) as folder:
            measure(given.data, Path(folder).resolve(), *size)


if __name__ == "__main__":
    main()
