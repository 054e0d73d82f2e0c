"""Results for programs: results.json, and the tables that are also saved as CSV."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from operator import attrgetter

import numpy as np
import pandas as pd

from engine.evaluation.target import TargetKind
from engine.reports.results import Results


def _metrics_table(results: Results) -> pd.DataFrame:
    estimates = results.assessment.metrics | results.assessment.benchmark
    return pd.DataFrame([{"metric": name, **asdict(value)} for name, value in estimates.items()])


def _folds_table(results: Results) -> pd.DataFrame:
    """Numbered from 1, as in predictions.csv."""
    folds = results.assessment.folds
    return folds.assign(fold=folds["fold"] + 1)


TABLES: dict[str, Callable[[Results], pd.DataFrame]] = {
    "metrics": _metrics_table,
    "folds": _folds_table,
    "combinations": attrgetter("assessment.combinations"),
    "cells": attrgetter("assessment.cells"),
    "groups": attrgetter("assessment.groups"),
    "gaps": attrgetter("assessment.gaps"),
    "roc": attrgetter("assessment.roc"),
    "thresholds": attrgetter("assessment.thresholds"),
    "exclusions": attrgetter("exclusions"),
}


def results_json(results: Results) -> str:
    """Strict JSON: null stands for a number that is missing or infinite."""
    assessment, target, verdict = results.assessment, results.target, results.assessment.verdict
    record = {
        "cohort": results.cohort,
        "target": {
            **asdict(target),
            "positive": target.classes[1] if target.kind is TargetKind.BINARY else None,
        },
        "notices": results.notices,
        "counts": results.counts,
        "unit": assessment.unit,
        "metrics": assessment.metrics,
        "confounds": {
            "verdict": verdict.outcome,
            "p_value": verdict.p_value,
            "margin": verdict.margin,
            "sentence": verdict.sentence,
            "method": verdict.method,
            **assessment.benchmark,
            "combinations": assessment.combinations,
            "cells": assessment.cells,
        },
        "findings": results.findings,
        "folds": _folds_table(results),
        "groups": assessment.groups,
        "gaps": assessment.gaps,
        "exclusions": results.exclusions,
        "scoring": results.scoring,
        "provenance": results.provenance,
    }
    return json.dumps(_plain(record), indent=2, allow_nan=False) + "\n"


def _plain(value: object) -> object:
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        return _plain(value.item())
    if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value
