"""Folds as the user asks for them: a number, one speaker at a time, or a column."""

import numpy as np
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY
from engine.evaluation.splits import leave_one_speaker_out, speaker_folds
from engine.study.categories import first_conflict, read_categories
from engine.study.cohort import Cohort
from engine.study.tables import Table
from engine.text import folded

_TRAINING = {"train", "training", "development", "dev", "devel", "validation", "valid", "val"}
_TESTING = {"test", "testing", "eval", "evaluation"}


def fold_column(folds: int | str) -> str | None:
    text = folded(str(folds))
    return None if text == "loso" or text.lstrip("-").isdecimal() else str(folds)


def choose_folds(
    cohort: Cohort,
    folds: int | str,
    split: str | None,
    seed: int,
    people: NDArray[np.str_] | None = None,
) -> NDArray[np.int64]:
    """A fold for each kept row. Rows with one name in `people` stay together where we choose."""
    kept = cohort.kept
    table, speakers = cohort.table.take(kept), cohort.speakers[kept]
    people = speakers if people is None else people
    if split is not None:
        return _from_split(table, split, speakers)
    if column := fold_column(folds):
        return _from_column(table, column, speakers)
    if folded(str(folds)) == "loso":
        return leave_one_speaker_out(people)
    return speaker_folds(people, int(folds), seed, cohort.labels[kept])


def _from_column(table: Table, column: str, speakers: NDArray[np.str_]) -> NDArray[np.int64]:
    values = _one_each(table, column, speakers)
    names = sorted(set(values), key=lambda name: (len(name), folded(name)))
    if len(names) < 2:
        raise VoxlensError(
            f"{table.path}: The column {column!r} names one fold. Give at least two."
        )
    number_of = {name: number for number, name in enumerate(names)}
    return np.array([number_of[value] for value in values], dtype=np.int64)


def _from_split(table: Table, column: str, speakers: NDArray[np.str_]) -> NDArray[np.int64]:
    """Nothing is tuned, so development rows train too."""
    parts = [folded(value) for value in _one_each(table, column, speakers)]
    for index, part in enumerate(parts):
        if part not in _TRAINING | _TESTING:
            raise table.fault(index, column, f"{part!r} is not train, development or test.")
    folds = np.array([0 if part in _TESTING else TRAINING_ONLY for part in parts], dtype=np.int64)
    if len(set(folds)) < 2:
        raise VoxlensError(f"{table.path}: The column {column!r} needs both train and test rows.")
    return folds


def _one_each(table: Table, column: str, speakers: NDArray[np.str_]) -> list[str]:
    values = read_categories(table, column).values
    if None in values:
        raise table.fault(
            values.index(None), column, "It is blank. Give every labelled row a value."
        )
    if conflict := first_conflict(speakers.tolist(), values):
        earlier, later = conflict
        raise table.fault(
            later,
            column,
            f"Speaker {str(speakers[later])!r} is in {values[later]!r} here and in "
            f"{values[earlier]!r} in {table.place_of(earlier)}, so the model would be tested on "
            "a voice that it trained on. Keep each speaker on one side.",
        )
    return [str(value) for value in values]
