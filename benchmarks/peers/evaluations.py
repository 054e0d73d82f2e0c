"""From audio to a report: against nkululeko, and against our own first run. Whole processes."""

import json
import math
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.made_speech import Row, rows_of, write_table
from benchmarks.peers.contest import Bench, Result, Side, alternate, typical
from benchmarks.processes import VOXLENS, run
from engine.parallel import usable_cores

CONFOUNDS = ("--confound", "sex", "--confound", "age=30,50")
OTHER_CONFOUNDS = ("--confound", "race", "--confound", "ethnicity")
_WARMING_CLIPS = 40
# The best of five kernels and costs, on the tested speakers themselves.
# Its confusion matrix cannot be switched off. Every other plot is, and so is saving the model.
_EXPERIMENT = """
[EXP]
root = .
name = experiment
save = False
[DATA]
databases = ['emodb']
emodb = {table}
emodb.type = csv
emodb.absolute_path = True
emodb.split_strategy = {tested}
target = emotion
[FEATS]
type = ['{features}']
scale = standard
[MODEL]
type = svm
kernel = linear
C_val = 0.01
class_weight = True
n_jobs = {cores}
save = False
"""


def against_opensmile(bench: Bench) -> Iterator[Result]:
    rows = _emodb(bench)
    warming = bench.sample(rows, _WARMING_CLIPS)
    _evaluate_emotion(bench, warming), _nkululeko(bench, warming, "os", 0)
    ours, theirs = alternate(
        bench.repeats(3),
        lambda _: _evaluate_emotion(bench, rows),
        lambda split: _nkululeko(bench, rows, "os", split),
    )
    peer = "nkululeko with openSMILE, one split"
    yield Result(_work(rows), peer, 2, ours, theirs, sound=ours.uar > theirs.uar)


def against_whisper(bench: Bench) -> Iterator[Result]:
    """The peer takes minutes, so it runs once, between two runs of ours."""
    rows = _emodb(bench)
    _evaluate_emotion(bench, bench.sample(rows, _WARMING_CLIPS))
    bench.theirs("warm-nkululeko")
    before, theirs = _evaluate_emotion(bench, rows), _nkululeko(bench, rows, "whisper", 0)
    ours = typical([before, _evaluate_emotion(bench, rows)])
    yield Result(_work(rows), "nkululeko with Whisper-base, one split", 40, ours, theirs)


def second_evaluation(bench: Bench) -> Iterator[Result]:
    rows = bench.sample([row for row in rows_of(bench.data / "crema-d") if row["stress"]])
    _evaluate(bench.folder(), bench.sample(rows, _WARMING_CLIPS), "stress", CONFOUNDS)
    folder = bench.folder()
    first = _evaluate(folder, rows, "stress", CONFOUNDS)
    # Only the cache of the first run is kept, in case a second run leaves more in it.
    seconds = []
    for _ in bench.repeats(3):
        shutil.copytree(folder / "cache", (again := bench.folder()) / "cache")
        seconds.append(_evaluate(again, rows, "stress", OTHER_CONFOUNDS))
    work = f"A second evaluation with other confounds, {len(rows):,} CREMA-D clips of `stress`"
    yield Result(work, "Our first", 10, typical(seconds), first)


def _emodb(bench: Bench) -> list[Row]:
    # By emotion, so that a sample has some of each.
    rows = bench.sample(sorted(rows_of(bench.data / "emodb"), key=lambda row: row["emotion"]))
    kept = ("file", "emotion", "sex", "age")
    # With a letter, since nkululeko would read 03 as a number.
    return [{name: row[name] for name in kept} | {"speaker": f"s{row['speaker']}"} for row in rows]


def _work(rows: list[Row]) -> str:
    return f"EmoDB from audio to report, {len(rows)} clips, five folds"


def _evaluate_emotion(bench: Bench, rows: list[Row]) -> Side:
    return _evaluate(bench.folder(), rows, "emotion", CONFOUNDS)


def _evaluate(folder: Path, rows: list[Row], target: str, confounds: tuple[str, ...]) -> Side:
    table = write_table(folder / "cohort.csv", rows)
    timed = run([VOXLENS, "evaluate", table, "--target", target, *confounds, "--out", "r"], folder)
    results = json.loads((folder / "r" / "results.json").read_text())
    return Side.whole(timed, results["metrics"]["uar"]["value"])


def _nkululeko(bench: Bench, rows: list[Row], features: str, split: int) -> Side:
    """Each split tests another woman and man, a fifth of the speakers."""
    folder = bench.folder()
    by_sex = (sorted({r["speaker"] for r in rows if r["sex"] == sex}) for sex in ("female", "male"))
    settings = _EXPERIMENT.format(
        table=write_table(folder / "cohort.csv", rows),
        tested=[speakers[split] for speakers in by_sex],
        features=features,
        cores=usable_cores(),
    )
    (folder / "experiment.ini").write_text(settings)
    timed = run([bench.peers, "-m", "nkululeko.nkululeko", "--config", "experiment.ini"], folder)
    # It writes no such report where the tested speakers lack a class, as they may with --clips.
    texts = (file.read_text() for file in folder.glob("experiment/results/**/*.txt"))
    reports = (json.loads(text.splitlines()[0]) for text in texts if "macro avg" in text)
    return Side.whole(timed, next((each["macro avg"]["recall"] for each in reports), math.nan))
