"""Folds as the user asks for them: a number, one speaker at a time, shares or a column."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY
from engine.evaluation.splits import leave_one_speaker_out, speaker_folds, speaker_parts
from engine.study.categories import first_conflict, read_categories
from engine.study.cohort import Cohort
from engine.study.column_names import CORPUS
from engine.study.tables import Table
from engine.text import folded

_TRAIN, _DEVELOP, _TEST = range(3)
_PARTS = {
    **dict.fromkeys(("train", "training"), _TRAIN),
    **dict.fromkeys(("development", "dev", "devel", "validation", "valid", "val"), _DEVELOP),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), _TEST),
}
_SHARES = re.compile(r"[\d. ]+(/[\d. ]+)+")


def fold_column(folds: int | str) -> str | None:
    text = folded(str(folds))
    return None if text == "loso" or text.lstrip("-").isdecimal() else str(folds)


def are_given(folds: int | str, split: str | None) -> bool:
    """Whether the table says who is on which side, so that we may move nobody."""
    return fold_column(folds) is not None if split is None else not _SHARES.fullmatch(split)


def usual_folds(
    table: Table, wishes: Sequence[tuple[int | str | None, str | None]]
) -> tuple[int | str | None, str | None]:
    """The folds or split that recipes ask for, if they agree. A missing column is passed over."""
    possible: set[tuple[int | str | None, str | None]] = set()
    for folds, split in wishes:
        if split is not None and (_SHARES.fullmatch(split) or table.has(split)):
            possible.add((None, split))
        elif folds is not None and ((column := fold_column(folds)) is None or table.has(column)):
            possible.add((folds, None))
    return possible.pop() if len(possible) == 1 else (None, None)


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
        tested = _parts(cohort, split, seed, people) == _TEST
        return np.where(tested, 0, TRAINING_ONLY).astype(np.int64)
    if column := fold_column(folds):
        return _from_column(table, column, speakers)
    if folded(str(folds)) == "loso":
        return leave_one_speaker_out(people)
    return speaker_folds(people, int(folds), seed, cohort.labels[kept])


def development_rows(
    cohort: Cohort, split: str | None, seed: int, people: NDArray[np.str_]
) -> NDArray[np.bool_] | None:
    """The kept rows that judge searches and early stops, where the split has any."""
    if split is None:
        return None
    parts = _parts(cohort, split, seed, people)
    # A voice that also trains under another id would flatter whatever overfits.
    rows = (parts == _DEVELOP) & ~np.isin(people, people[parts == _TRAIN])
    return rows if rows.any() and (parts == _TRAIN).any() else None


def _from_column(table: Table, column: str, speakers: NDArray[np.str_]) -> NDArray[np.int64]:
    values = _one_each(table, column, speakers)
    names = sorted(set(values), key=lambda name: (len(name), folded(name)))
    if len(names) < 2:
        raise VoxlensError(
            f"{table.path}: The column {column!r} names one fold. Give at least two."
        )
    number_of = {name: number for number, name in enumerate(names)}
    return np.array([number_of[value] for value in values], dtype=np.int64)


def _parts(cohort: Cohort, split: str, seed: int, people: NDArray[np.str_]) -> NDArray[np.int64]:
    kept = cohort.kept
    table = cohort.table.take(kept)
    if _SHARES.fullmatch(split):
        return _drawn_parts(table, split, seed, people, cohort.labels[kept])
    names = [folded(value) for value in _one_each(table, split, cohort.speakers[kept])]
    for index, name in enumerate(names):
        if name not in _PARTS:
            raise table.fault(index, split, f"{name!r} is not train, development or test.")
    parts = np.array([_PARTS[name] for name in names], dtype=np.int64)
    if len(set(parts == _TEST)) < 2:
        raise VoxlensError(f"{table.path}: The column {split!r} needs both train and test rows.")
    return parts


def _drawn_parts(
    table: Table, split: str, seed: int, people: NDArray[np.str_], labels: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Within each corpus. Someone who is in several is dealt once, with the first by name."""
    texts = [text.strip() for text in split.split("/")]
    shares = [int(text) for text in texts if text.isdecimal()]
    if len(texts) > 3 or len(shares) < len(texts) or 0 in shares or sum(shares) != 100:
        raise VoxlensError(
            f"{split!r} is not a split. Give whole percentages that add up to 100: of train, "
            "development and test, as in 60/15/25, or of train and test, as in 80/20."
        )
    kinds = np.array([_TRAIN, _DEVELOP, _TEST] if len(shares) == 3 else [_TRAIN, _TEST])
    named = read_categories(table, CORPUS).values if table.has(CORPUS) else [None] * len(table)
    first = dict(sorted(zip(people, (name or "" for name in named), strict=True), reverse=True))
    corpora, parts = np.array([first[person] for person in people]), np.empty(len(table), np.int64)
    for corpus in np.unique(corpora):
        own = corpora == corpus
        try:
            parts[own] = kinds[speaker_parts(people[own], shares, seed, labels[own])]
        except VoxlensError as error:
            place = f"{table.path}, corpus {corpus}" if corpus else table.path
            raise VoxlensError(f"{place}: {error}") from error
    return parts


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
            "a voice that it trained on. Keep each speaker on one side, or give different "
            "people different ids.",
        )
    return [str(value) for value in values]
