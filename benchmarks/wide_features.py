"""The rows of commands.py: each feature as a command and as a call, on wide_inputs.py's files."""

from collections.abc import Callable
from typing import NamedTuple

import voxlens


class Feature(NamedTuple):
    name: str
    command: str
    call: Callable[[], object] | None = None


COHORT = "cohort/cohort.csv"
EVALUATE = f"evaluate {COHORT} --target stress --confound sex --out report"
AUDIT = "audit people.csv --target ill --score score --confound sex --confound age --confound site"
CLIP = "cohort/s00000/s00000_1.wav"


def _evaluate(confound: str, **options: object) -> object:
    confounds = ["sex", confound]
    return voxlens.evaluate(COHORT, target="stress", confounds=confounds, out="report", **options)


FEATURES = (
    Feature("Help", "--help"),
    Feature("List the recipes", "recipes", lambda: voxlens.list_recipes()),
    Feature(
        "Predict one clip",
        f"predict {CLIP} --baseline calm.wav",
        lambda: voxlens.predict(CLIP, baseline="calm.wav"),
    ),
    Feature(
        "Predict a talk by windows",
        "predict take.wav --baseline calm.wav --windows",
        lambda: voxlens.predict("take.wav", baseline="calm.wav", windows=True),
    ),
    Feature(
        "Replay a talk",
        "replay take.wav --baseline calm.wav",
        lambda: voxlens.replay("take.wav", baseline="calm.wav"),
    ),
    Feature(
        "Embed a talk",
        "embed talk.wav --windows --out talk.parquet",
        lambda: voxlens.embed("talk.wav", windows=True, out="talk.parquet"),
    ),
    Feature(
        "Find speech and turns",
        "segment talk.wav --out turns.TextGrid",
        lambda: voxlens.segment("talk.wav", out="turns.TextGrid"),
    ),
    Feature(
        "Transcribe 20 s",
        "segment calm.wav --transcript --out words.TextGrid",
        lambda: voxlens.segment("calm.wav", transcript=True, out="words.TextGrid"),
    ),
    Feature(
        "Convert the ratings",
        "convert ratings.TextGrid ratings.eaf",
        lambda: voxlens.convert("ratings.TextGrid", "ratings.eaf"),
    ),
    Feature("Evaluate, to the report", f"{EVALUATE} --confound age", lambda: _evaluate("age")),
    Feature("Evaluate again, cached", f"{EVALUATE} --confound site", lambda: _evaluate("site")),
    Feature(
        "Evaluate, cached, with remedies and PDF",
        f"{EVALUATE} --confound site --remedy all --pdf",
        lambda: _evaluate("site", remedies=["all"], pdf=True),
    ),
    Feature(
        "Compare two heads, cached",
        f"{EVALUATE} --recipe default --recipe svm.toml",
        lambda: voxlens.compare(
            COHORT, target="stress", confounds="sex", recipes=["default", "svm.toml"], out="report"
        ),
    ),
    Feature(
        "Train, cached",
        f"train {COHORT} --target stress --out ours.voxmodel",
        lambda: voxlens.train(COHORT, target="stress", out="ours.voxmodel"),
    ),
    Feature(
        "Audit the people",
        f"{AUDIT} --out audit",
        lambda: voxlens.audit(
            "people.csv", target="ill", score="score", confounds=["sex", "age", "site"], out="audit"
        ),
    ),
    Feature("Plan", "plan groups.csv --out plan", lambda: voxlens.plan("groups.csv", out="plan")),
    Feature(
        "Import the cohort",
        f"study import study {COHORT}",
        lambda: voxlens.import_study("study", COHORT),
    ),
    Feature(
        "Merge the ratings into it",
        "study merge study rated",
        lambda: voxlens.merge_study("study", "rated"),
    ),
    Feature(
        "Export it, with TextGrids",
        "study export study --format TextGrid --out export",
        lambda: voxlens.export_study("study", "export", annotations="TextGrid"),
    ),
    Feature(
        "Withdraw someone",
        "study withdraw study s00001 --yes",
        lambda: voxlens.withdraw("study", "s00001"),
    ),
    Feature(
        "Open and export the study",
        "study export listed --out tables",
        lambda: voxlens.export_study("listed", "tables"),
    ),
    Feature(
        "Raters' agreement",
        "study agreement rated --tier mood",
        lambda: voxlens.rater_agreement("rated", "mood"),
    ),
)
