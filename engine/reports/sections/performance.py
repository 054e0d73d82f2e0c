"""Tables of the model beside the confound benchmark."""

from collections.abc import Iterator

from engine.evaluation.target import TargetKind
from engine.reports import wording
from engine.reports.document import Block, Table
from engine.reports.results import Results
from engine.reports.selection import MOST_ROWS, headline_groups, largest, omission


def overall(results: Results) -> Iterator[Block]:
    assessment = results.assessment
    sources = _sources(results)
    estimates = assessment.metrics | assessment.benchmark
    rows = [
        [
            wording.metric_name(key),
            wording.GLOSSARY[key].meaning if key in wording.GLOSSARY else "",
            *(wording.value_over_interval(estimates.get(prefix + key)) for prefix in sources),
        ]
        for key in _metric_keys(results)
    ]
    notes = {
        "": f"The model’s figures pool its predictions, one for each {assessment.unit}.",
        "c_": "The benchmark’s figures (the c- metrics) are means over folds.",
    }
    yield Table(
        "Overall performance, with 95% intervals.",
        ["Metric", "Meaning", *sources.values()],
        rows,
        text_columns=2,
        note=" ".join(notes[prefix] for prefix in sources),
    )


def over_folds(results: Results) -> Iterator[Block]:
    folds, sources = results.assessment.folds, _sources(results)
    if len(folds) < 2:
        return
    keys = _metric_keys(results)[:4]

    def summary(column: str) -> str:
        if column not in folds:
            return wording.UNKNOWN
        return wording.mean_and_deviation(folds[column].mean(), folds[column].std())

    rows = [[name, *(summary(prefix + key) for key in keys)] for prefix, name in sources.items()]
    if results.target.kind is TargetKind.BINARY:
        curves = results.assessment.thresholds
        coin = curves[(curves["curve"] == "chance") & (curves["threshold"] == 0.5)]
        chance = {"auc": 0.5, **dict(zip(coin["metric"], coin["value"], strict=True))}
        rows.append(["Chance (a coin toss)", *(wording.number(chance[key]) for key in keys)])
    groups = results.assessment.groups.set_index(["confound", "group", "metric"]).sort_index()
    for group in largest(headline_groups(results)).itertuples():
        own = groups.loc[group.confound, group.group].loc[keys]
        spreads = map(wording.mean_and_deviation, own["fold_mean"], own["fold_sd"])
        rows.append([f"Model, within {group.confound}: {group.group}", *spreads])
    yield Table(
        "Stability across folds: mean ± standard deviation.",
        ["Predictor", *map(wording.metric_name, keys)],
        rows,
        note=f"Over {len(folds):,} folds, leaving out any in which a metric is undefined. "
        "Each fold is in tables/folds.csv.",
    )


def combinations(results: Results) -> Iterator[Block]:
    frame, keys = results.assessment.combinations, list(results.assessment.benchmark)
    if frame.empty:
        return
    # The last row is all confounds crossed: the benchmark itself.
    shown = frame if len(frame) <= MOST_ROWS else frame.iloc[[*range(MOST_ROWS - 1), -1]]
    rows = [
        [
            row["confounds"],
            f"{row['cells']:,}",
            f"{row['unseen']:,}",
            *(wording.mean_and_deviation(row[key], row[f"{key}_sd"]) for key in keys),
        ]
        for row in shown.to_dict("records")
    ]
    note = (
        f"Unseen counts the {results.assessment.unit}s whose cell was absent from training; "
        "they were given the overall rate."
    )
    if len(shown) < len(frame):
        note += f" All {len(frame):,} combinations are in tables/combinations.csv."
    yield Table(
        "What the confounds predict with no speech, alone and crossed: "
        "mean ± standard deviation over folds.",
        ["Confounds", "Cells", "Unseen", *map(wording.metric_name, keys)],
        rows,
        note=note,
    )


def cells(results: Results) -> Iterator[Block]:
    frame = results.assessment.cells
    if len(frame) < 2:
        return
    shown = largest(frame)
    columns = {"Cell": shown["cell"].map(str), "Speakers": shown["speakers"].map("{:,}".format)}
    if results.assessment.unit == "recording":
        columns["Recordings"] = shown["units"].map("{:,}".format)
    if frame["rate"].notna().any():
        columns[wording.rate_name(results.target)] = [
            wording.rate(rate, results.target) for rate in shown["rate"]
        ]
    yield Table(
        "Who is in the cohort: the cells of all confounds crossed.",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        note=omission(frame, "cells").strip(),
    )


def _sources(results: Results) -> dict[str, str]:
    """The predictors that there are figures for, by the prefix of their metrics."""
    model = {"": "Model"} if results.assessment.metrics else {}
    return model | {"c_": wording.benchmark_name(results)}


def _metric_keys(results: Results) -> list[str]:
    assessment = results.assessment
    return [key.removeprefix("c_") for key in assessment.metrics or assessment.benchmark]
