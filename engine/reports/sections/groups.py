"""Tables of the model within groups, and of the gaps between them."""

from collections.abc import Iterator

import pandas as pd

from engine.evaluation.estimate import Estimate
from engine.evaluation.target import TargetKind
from engine.reports import wording
from engine.reports.document import Block, Table
from engine.reports.results import Results
from engine.reports.selection import headline_groups, largest, omission

# As many as fit across a page; tables/groups.csv has every metric.
_SHOWN_METRICS = {
    TargetKind.BINARY: ("auc", "sensitivity", "specificity", "calibration"),
    TargetKind.CLASSES: ("auc", "uar", "accuracy", "f1"),
    TargetKind.NUMBER: ("rmse", "mae", "ccc"),
}
_FLAGS = {
    "at_chance": ("at chance", "At chance: close to guessing, and not shown to be better."),
    "small": ("small", "Small: too few speakers to rely on."),
}


def within_groups(results: Results) -> Iterator[Block]:
    every_group = headline_groups(results)
    if every_group.empty:
        return
    groups, shown = _with_shown_metrics(results, results.assessment.groups), largest(every_group)
    keys = [key for key in _SHOWN_METRICS[results.target.kind] if key in set(groups["metric"])]
    estimates = {
        (row.confound, row.group, row.metric): Estimate.in_row(row) for row in groups.itertuples()
    }
    rows = [
        [
            _group_name(row),
            _group_size(row, results),
            *(
                wording.value_over_interval(estimates.get((row["confound"], row["group"], key)))
                for key in keys
            ),
        ]
        for row in shown.to_dict("records")
    ]
    notes = [meaning for flag, (_, meaning) in _FLAGS.items() if shown[flag].any()]
    if "calibration" in keys:
        notes.append(f"Calibration: {wording.GLOSSARY['calibration'].meaning.lower()}")
    if results.assessment.unit == "recording":
        notes.append("Shares, means and metrics count recordings.")
    if any(wording.UNKNOWN in row for row in rows):
        notes.append("A dash marks a figure that cannot be estimated, as where a class is absent.")
    yield Table(
        "The model within each group, beside the whole cohort, with 95% intervals.",
        ["Group", "Speakers", *map(wording.metric_name, keys)],
        [*_whole_cohort(results, keys), *rows],
        note=(" ".join(notes) + omission(every_group, "groups")).strip(),
    )


def gaps(results: Results) -> Iterator[Block]:
    frame = _with_shown_metrics(results, results.assessment.gaps).dropna(subset="value")
    rows = []
    for gap in frame.itertuples():
        estimate = Estimate.in_row(gap)
        names = [gap.confound, wording.metric_name(gap.metric), str(gap.highest), str(gap.lowest)]
        rows.append([*names, wording.number(gap.value), wording.interval(estimate)])
    if rows:
        yield Table(
            "The widest gaps between groups.",
            ["Confound", "Metric", "Highest in", "Lowest in", "Gap", "95% interval"],
            rows,
            text_columns=4,
            note="The intervals allow for having picked the highest and the lowest group. "
            "Small groups are compared only where there are no others.",
        )


def _whole_cohort(results: Results, keys: list[str]) -> Iterator[list[str]]:
    assessment = results.assessment
    for name, prefix, estimates in (
        ("Whole cohort", "", assessment.metrics),
        (wording.benchmark_name(results), "c_", assessment.benchmark),
    ):
        known = (estimates.get(prefix + key) for key in keys)
        cells = [wording.value_over_interval(estimate) if estimate else "" for estimate in known]
        yield [name, f"{assessment.folds['speakers'].sum():,}", *cells]


def _with_shown_metrics(results: Results, frame: pd.DataFrame) -> pd.DataFrame:
    return frame[frame["metric"].isin(_SHOWN_METRICS[results.target.kind])]


def _group_name(row: dict) -> str:
    flags = ", ".join(word for flag, (word, _) in _FLAGS.items() if row[flag])
    name = " ".join(f"{row['confound']}: {row['group']}".split())
    return f"{name}\n{flags}".strip()


def _group_size(row: dict, results: Results) -> str:
    if pd.isna(row["rate"]):
        return f"{row['speakers']:,}"
    rate = wording.rate(row["rate"], results.target)
    detail = f"mean {rate}" if results.target.kind is TargetKind.NUMBER else f"{rate} positive"
    return f"{row['speakers']:,}\n{detail}"
