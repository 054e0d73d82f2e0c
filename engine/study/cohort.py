"""A table of labelled people, and which of its rows count."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.evaluation.target import Target
from engine.findings import Finding
from engine.phrases import listed
from engine.study.categories import read_categories
from engine.study.column_names import CORPUS, names_people
from engine.study.labels import read_labels
from engine.study.recordings import Columns
from engine.study.slips import check_repeated_rows, lone_label_changes
from engine.study.standard_columns import baseline_rows, read_speaker_ids
from engine.study.tables import Table

BLANK_TARGET = "The target is blank."
REPEATED_ROW = "The same recording is in an earlier row."


@dataclass(frozen=True)
class Cohort:
    """Every array has one entry for each row of the table."""

    table: Table
    columns: Columns
    target: Target
    speakers: NDArray[np.str_]
    labels: NDArray[np.float64]
    is_baseline: NDArray[np.bool_]
    reasons: NDArray[np.object_]
    """Why the row is left out, or nothing."""
    findings: tuple[Finding, ...]

    @property
    def kept(self) -> NDArray[np.intp]:
        """The rows to train on and score. Baseline rows are only ever a reference."""
        return np.flatnonzero((self.reasons == "") & ~self.is_baseline)

    def excluding(self, rows: Iterable[int], reasons: str | Sequence[str]) -> "Cohort":
        """A row keeps the first reason that it was given, and an empty one leaves it in."""
        given = np.full(len(self.reasons), "", dtype=object)
        given[list(rows)] = reasons
        return replace(self, reasons=np.where(self.reasons == "", given, self.reasons))

    def exclusions(self) -> pd.DataFrame:
        table, file = self.table, self.columns.file
        every_row = pd.DataFrame(
            {
                "row": table.rows,
                "file": table.texts(file) if table.has(file) else "",
                "speaker": self.speakers,
                "reason": self.reasons.astype(str),
            }
        )
        return every_row[self.reasons != ""].sort_values("row", ignore_index=True)

    def check_two_classes(self) -> None:
        """Exclusions can leave one class where the table had two."""
        if len(np.unique(self.labels[self.kept])) > 1:
            return
        reasons = pd.Series(self.reasons[~np.isin(self.reasons, ["", BLANK_TARGET])])
        commonest = f" The commonest reason: {reasons.mode()[0]}" if len(reasons) else ""
        raise VoxlensError(
            f"{self.table.path}: Fewer than two classes of {self.target.name!r} remain once "
            f"{len(reasons)} rows are left out.{commonest}"
        )


def read_cohort(
    table: Table, columns: Columns, target: str, positive: str | None, like: Target | None = None
) -> Cohort:
    """With no speaker column, and none asked for by name, each row is a person."""
    findings: tuple[Finding, ...] = ()
    if table.has(columns.speaker) or columns.speaker != Columns.speaker:
        ids = read_speaker_ids(table, columns.speaker)
        speakers = np.array(ids.values, dtype=np.str_)
        findings = ids.findings + _ids_in_several_corpora(table, speakers)
    else:
        speakers = _one_person_a_row(table)
    is_baseline = baseline_rows(table)
    labelled = read_labels(table.take(np.flatnonzero(~is_baseline)), target, positive, like)
    labels = np.full(len(table), np.nan)
    labels[~is_baseline] = labelled.values
    people = speakers.tolist()
    known = [None if math.isnan(label) else label for label in labels.tolist()]
    named = table.has(columns.speaker)
    check_repeated_rows(table, target, known, columns.file, people if named else None)
    findings += lone_label_changes(table, target, known, people)
    reasons = np.where(np.isnan(labels) & ~is_baseline, BLANK_TARGET, "").astype(object)
    return Cohort(
        table,
        columns,
        labelled.target,
        speakers,
        labels,
        is_baseline,
        reasons,
        table.findings + findings + labelled.findings,
    )


def _ids_in_several_corpora(table: Table, speakers: NDArray[np.str_]) -> tuple[Finding, ...]:
    """Corpora do share people, and taking them for two would put one voice on both sides."""
    if not table.has(CORPUS):
        return ()
    corpora = pd.Series(read_categories(table, CORPUS).values).groupby(speakers).nunique()
    if not len(shared := corpora.index[corpora > 1]):
        return ()
    message = (
        f"These ids are in more than one corpus, and each was taken for one person: "
        f"{listed(shared)}. If they are different people, give them different ids."
    )
    return (Finding("id_in_several_corpora", message),)


def _one_person_a_row(table: Table) -> NDArray[np.str_]:
    """Numbered by their content, so that sorting the table does not deal other folds."""
    for name in table.names:
        if names_people(name):
            ids = list(filter(None, table.texts(name)))
            if len(set(ids)) < len(ids):
                # Counting recordings as people would make chance look like evidence.
                raise VoxlensError(
                    f"{table.path}: There is no speaker column, but {name!r} repeats, so a row "
                    f"does not seem to be a person. Name it (--speaker-column {name}), or "
                    "rename it."
                )
    order = sorted(range(len(table)), key=table.cells.__getitem__)
    return np.array([f"person {rank + 1}" for rank in np.argsort(order)])
