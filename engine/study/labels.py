"""A table's target column as labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.evaluation.target import Target, TargetKind
from engine.findings import Finding
from engine.study.categories import YES, answer, read_categories, same_category
from engine.study.numbers import numeric_share, read_numbers
from engine.study.tables import Table
from engine.text import folded

MOST_CLASSES = 50
_MOST_CODES = 5
"""Whole numbers with no more values than this are class codes, not amounts."""
_UNAFFECTED = re.compile(
    r"(healthy|control|ctrl|hc|calm|neutral|none|absent|neg|negative)s?\b.*|no[nt]?[ _-].+"
)


@dataclass(frozen=True)
class Labels:
    target: Target
    values: NDArray[np.float64]
    """An index into the target's classes, or the number itself. NaN where blank."""
    findings: tuple[Finding, ...] = ()


def read_labels(table: Table, column: str, positive: str | None) -> Labels:
    categories = read_categories(table, column)
    counts = Counter(value for value in categories.values if value is not None)
    classes = sorted(counts, key=lambda name: answer(name) or folded(name))
    if len(classes) < 2:
        found = f"has only one class, {classes[0]!r}" if classes else "is blank in every row"
        raise VoxlensError(
            f"{table.path}: The target {column!r} {found}. A model needs at least two classes: "
            "add rows of the other one, or choose another column."
        )
    if positive is None and len(classes) > 2 and numeric_share(classes) >= 0.8:
        numbers = read_numbers(table, column)
        if len(classes) > _MOST_CODES or np.nanmax(numbers % 1) > 0:
            return Labels(Target(column, TargetKind.NUMBER), numbers)
    if positive is not None or len(classes) == 2:
        target, index_of = _binary(table, column, classes, positive)
    else:
        _check_classes(table, column, categories.values, counts)
        target = Target(column, TargetKind.CLASSES, tuple(classes))
        index_of = {name: index for index, name in enumerate(classes)}
    values = [np.nan if value is None else index_of[value] for value in categories.values]
    return Labels(target, np.array(values, dtype=np.float64), categories.findings)


def relabelled(labels: Labels, target: Target, source: str) -> NDArray[np.float64]:
    """`labels` as indices into another target's classes, such as a finished model's."""
    own = labels.target
    if own.kind is target.kind and own.kind is not TargetKind.CLASSES:
        if own.classes and same_category(own.classes[1], target.classes[0]):
            raise VoxlensError(
                f"{source}: The positive class is {own.classes[1]!r} here, but "
                f"{target.classes[1]!r} is expected. Name that one with --positive."
            )
        return labels.values
    places = [
        next((i for i, known in enumerate(target.classes) if same_category(name, known)), None)
        for name in own.classes
    ]
    if target.kind is not TargetKind.CLASSES or not places or None in places:
        raise VoxlensError(
            f"{source}: The column {own.name!r} holds {_described(own)}, but "
            f"{_described(target)} are expected. Choose the matching column, or recode it."
        )
    lookup = np.array([*places, np.nan], dtype=np.float64)
    return lookup[np.nan_to_num(labels.values, nan=-1).astype(int)]


def _described(target: Target) -> str:
    return f"the classes {', '.join(target.classes)}" if target.classes else "amounts"


def _binary(
    table: Table, column: str, classes: Sequence[str], positive: str | None
) -> tuple[Target, dict[str, int]]:
    if positive is None:
        chosen = _evidently_positive(column, classes)
        problem = f"It is not evident which class of {column!r} is the positive one"
    else:
        chosen = [name for name in classes if same_category(name, str(positive).strip())]
        problem = f"The target {column!r} has no class {positive!r}"
    if len(chosen) != 1:
        raise VoxlensError(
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
