"""A table's target column as labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.errors import UnclearPositiveError, VoxlensError
from engine.evaluation.target import Target, TargetKind
from engine.findings import Finding
from engine.limits import MOST_CLASSES
from engine.study.categories import NO, YES, answer, read_categories, same_category
from engine.study.numbers import numeric_share, read_numbers
from engine.study.slips import check_ages, suspect_codes
from engine.study.tables import Table
from engine.text import folded

_MOST_CODES = 5
"""Whole numbers with no more values than this are class codes, not amounts."""
_UNAFFECTED = re.compile(
    r"(healthy|control|ctrl|hc|calm|neutral|easy|none|absent|neg|negative)s?\b.*|no[nt]?[ _-].+"
)


@dataclass(frozen=True)
class Labels:
    target: Target
    values: NDArray[np.float64]
    """An index into the target's classes, or the number itself. NaN where blank."""
    findings: tuple[Finding, ...] = ()


def read_labels(
    table: Table, column: str, positive: str | None, like: Target | None = None
) -> Labels:
    """`like` is a finished model's target, or another table's, which the labels must agree with."""
    categories = read_categories(table, column)
    counts = Counter(value for value in categories.values if value is not None)
    classes = sorted(counts, key=lambda name: answer(name) or folded(name))
    if len(classes) < 2:
        found = f"has only one class, {classes[0]!r}" if classes else "is blank in every row"
        raise VoxlensError(
            f"{table.path}: The target {column!r} {found}. A model needs at least two classes: "
            "add rows of the other one, or choose another column."
        )
    kind = like.kind if like else _kind(table, column, classes, positive)
    if kind is TargetKind.NUMBER:
        numbers = read_numbers(table, column)
        check_ages(table, column, numbers)
        return Labels(Target(column, kind), numbers, suspect_codes(table, column, numbers))
    codes = table.codes_of(column)
    if positive is not None and not any(same_category(name, str(positive)) for name in classes):
        positive = next((name for name in classes if codes.get(name) == str(positive)), positive)
    if kind is TargetKind.BINARY:
        chosen = _positive_like(like, table, column, classes, positive) if like else positive
        target, index_of = _binary(table, column, classes, chosen)
    elif like:
        target = Target(column, kind, like.classes)
        index_of = {name: _place_in(like, table, column, name) for name in classes}
    else:
        _check_classes(table, column, categories.values, counts)
        target = Target(column, kind, tuple(classes))
        index_of = {name: index for index, name in enumerate(classes)}
    values = [np.nan if value is None else index_of[value] for value in categories.values]
    return Labels(target, np.array(values, dtype=np.float64), categories.findings)


def _kind(table: Table, column: str, classes: list[str], positive: str | None) -> TargetKind:
    if positive is not None or len(classes) == 2:
        return TargetKind.BINARY
    amounts = numeric_share(classes) >= 0.8 and (
        len(classes) > _MOST_CODES or np.nanmax(read_numbers(table, column) % 1) > 0
    )
    return TargetKind.NUMBER if amounts else TargetKind.CLASSES


def _place_in(like: Target, table: Table, column: str, name: str) -> int:
    for place, known in enumerate(like.classes):
        if same_category(name, known):
            return place
    raise VoxlensError(
        f"{table.path}: The column {column!r} has the class {name!r}, which is not one of the "
        f"expected {', '.join(like.classes)}. Recode those rows, or leave them blank."
    )


def _positive_like(
    like: Target, table: Table, column: str, classes: list[str], asked: str | None
) -> str:
    """Our class that stands for `like`'s positive one. Another name is never assumed to."""
    negative, positive = like.classes
    own = next((name for name in classes if same_category(name, positive)), None)
    evident = _evidently_positive(column, classes) if len(classes) == 2 else []
    plain_yes = [name for name in evident if answer(name) or answer(positive)]
    chosen = asked or own or next(iter(plain_yes), None)
    if (
        chosen is None
        or same_category(chosen, negative)
        or not same_category(chosen, own or chosen)
    ):
        raise VoxlensError(
            f"{table.path}: The positive class should be {positive!r}, and {column!r} has "
            f"{', '.join(classes[:MOST_CLASSES])}. Name the one that means the same with "
            "--positive, or recode the column."
        )
    return chosen


def _binary(
    table: Table, column: str, classes: Sequence[str], positive: str | None
) -> tuple[Target, dict[str, int]]:
    if positive is None:
        codes = table.codes_of(column)
        chosen = _evidently_positive(column, classes)
        if not chosen and sorted(codes.get(name, "") for name in classes) == [NO, YES]:
            chosen = [name for name in classes if codes[name] == YES]
        problem = f"It is not evident which class of {column!r} is the positive one"
    else:
        chosen = [name for name in classes if same_category(name, str(positive).strip())]
        problem = f"The target {column!r} has no class {positive!r}"
    if len(chosen) != 1:
        raise (UnclearPositiveError if positive is None else VoxlensError)(
            f"{table.path}: {problem}. Name the positive class (--positive), "
            f"one of: {', '.join(classes[:MOST_CLASSES])}."
        )
    others = [name for name in classes if name != chosen[0]]
    negative = others[0] if len(others) == 1 else f"not {chosen[0]}"
    return (
        Target(column, TargetKind.BINARY, (negative, chosen[0])),
        {name: int(name == chosen[0]) for name in classes},
    )


def _evidently_positive(column: str, classes: Sequence[str]) -> list[str]:
    if all(answer(name) for name in classes):
        return [name for name in classes if answer(name) == YES]
    affected = [name for name in classes if not _UNAFFECTED.fullmatch(folded(name))]
    return affected if len(affected) == 1 else [n for n in classes if folded(n) == folded(column)]


def _check_classes(
    table: Table, column: str, values: list[str | None], counts: Counter[str]
) -> None:
    if len(counts) > MOST_CLASSES:
        raise VoxlensError(
            f"{table.path}: The target {column!r} has {len(counts)} different values, and the "
            f"limit is {MOST_CLASSES} classes. Choose the column that holds the condition."
        )
    # One slip of the keyboard would otherwise turn two classes into three.
    for name, count in counts.items():
        if count == 1:
            raise table.fault(
                values.index(name),
                column,
                f"No other row has the class {name!r}. Correct it, or leave it blank.",
            )
