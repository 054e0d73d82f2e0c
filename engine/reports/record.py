"""Results for programs: results.json, and the tables that are also saved as CSV."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from operator import attrgetter

import numpy as np
import pandas as pd

from engine.evaluation.estimate import Estimate
from engine.evaluation.target import TargetKind
from engine.reports.comparison_record import comparison_list, comparison_table
from engine.reports.results import PlanResults, Results
from engine.reports.sections.summary import cautions
from engine.study.group_tables import census_as_plan

_encode = json.JSONEncoder(allow_nan=False).encode


def _metrics_table(results: Results) -> pd.DataFrame:
    estimates = results.assessment.metrics | results.assessment.benchmark
    return pd.DataFrame([{"metric": name, **asdict(value)} for name, value in estimates.items()])


def _folds_table(results: Results) -> pd.DataFrame:
    """Numbered from 1, as in predictions.csv."""
    folds = results.assessment.folds
    return folds.assign(fold=folds["fold"] + 1)


def _optional(part: str, table: str) -> Callable[[Results], pd.DataFrame]:
    return lambda results: getattr(getattr(results, part), table, pd.DataFrame())


def _map_table(results: Results) -> pd.DataFrame:
    """Without `path`: reports get passed on."""
    if results.embedding_map is None:
        return pd.DataFrame()
    panels = results.embedding_map.panels
    frames = [each.points.assign(panel=each.title, confound=each.confound) for each in panels]
    return pd.concat(frames).drop(columns="path")


TABLES: dict[str, Callable[[Results], pd.DataFrame]] = {
    "metrics": _metrics_table,
    "folds": _folds_table,
    "combinations": attrgetter("assessment.combinations"),
    "cells": attrgetter("assessment.cells"),
    "plan": lambda results: census_as_plan(results.assessment.census),
    "groups": attrgetter("assessment.groups"),
    "gaps": attrgetter("assessment.gaps"),
    "roc": attrgetter("assessment.roc"),
    "thresholds": attrgetter("assessment.thresholds"),
    "exclusions": attrgetter("exclusions"),
    "predictability": _optional("controls", "predictability"),
    "noise_floors": _optional("controls", "noise_floors"),
    "copies": _optional("controls", "copies"),
    "same_voices": _optional("controls", "same_voices"),
    "remedies": _optional("remedies", "figures"),
    "remedy_weights": _optional("remedies", "weights"),
    "map": _map_table,
    "comparison": lambda results: comparison_table(results.comparison),
    "pairs": _optional("comparison", "pairs"),
}


PLAN_TABLES = ("cells", "combinations", "recruitment", "new_cohort", "roc", "thresholds")


def tables_of(results: Results | PlanResults) -> dict[str, pd.DataFrame]:
    if isinstance(results, PlanResults):
        return {name: getattr(results.plan, name) for name in PLAN_TABLES}
    return {name: table(results) for name, table in TABLES.items()}


def results_json(results: Results | PlanResults) -> str:
    """Strict JSON: null stands for a number that is missing or infinite."""
    record = _plan_record(results) if isinstance(results, PlanResults) else _record(results)
    return _laid_out(record, "\n") + "\n"


def _plan_record(results: PlanResults) -> dict[str, object]:
    plan = results.plan
    return {
        "notices": results.notices,
        "people": plan.people,
        "prevalence": plan.prevalence,
        "confounds": {
            # Worked out, not estimated, so its interval has no width.
            "c_auc": Estimate(plan.c_auc, plan.c_auc, plan.c_auc),
            "combinations": plan.combinations,
            "cells": plan.cells,
        },
        "recruitment": plan.recruitment,
        "new_cohort": plan.new_cohort,
        "people_needed": {
            "effect": plan.effect,
            "power": plan.power,
            "held_out": plan.people_needed,
            "cross_validated": plan.people_needed_cross_validated,
        },
    }


def _record(results: Results) -> dict[str, object]:
    assessment, target, verdict = results.assessment, results.target, results.assessment.verdict
    return {
        "cautions": cautions(results),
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
        "controls": results.controls,
        "remedies": TABLES["remedies"](results),
        "exclusions": results.exclusions,
        "scoring": results.scoring,
        "provenance": results.provenance,
        "comparison": comparison_list(results.comparison) if results.comparison else [],
    }


def _laid_out(value: object, newline: str) -> str:
    """Indented, but with a table's row on one line, which is several times quicker to write."""
    inner = f"{newline}  "
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, pd.DataFrame):
        columns = [map(_plain, column.tolist()) for _, column in value.items()]
        names = list(value.columns)
        rows = (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
        parts, ends = list(map(_encode, rows)), "[]"
    elif isinstance(value, dict):
        parts = [f"{_encode(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        ends = "{}"
    elif isinstance(value, list | tuple):
        parts, ends = [_laid_out(item, inner) for item in value], "[]"
    else:
        return _encode(_plain(value))
    return f"{ends[0]}{inner}{f',{inner}'.join(parts)}{newline}{ends[1]}" if parts else ends


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    unknown = value is pd.NA or (isinstance(value, float) and not math.isfinite(value))
    return None if unknown else value
