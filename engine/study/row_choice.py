"""Choosing a table's rows by their values, as in `--where task=reading`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from engine.errors import VoxlensError
from engine.phrases import listed
from engine.study.categories import read_identifiers, same_value
from engine.study.recordings import Columns
from engine.study.standard_columns import baseline_rows
from engine.study.tables import Table
from engine.text import column_key

Where = str | Sequence[str] | Mapping[str, str | Sequence[str]]
Conditions = dict[str, list[str]]
"""A row must have, in every column, one of its values."""


def parse_where(where: Where) -> Conditions:
    if isinstance(where, Mapping):
        where = [
            f"{column}={value}"
            for column, values in where.items()
            for value in (values if isinstance(values, list | tuple) else [values])
        ]
    conditions, spellings = defaultdict(list), dict[str, str]()
    for text in [where] if isinstance(where, str) else where:
        column, equals, value = (part.strip() for part in text.partition("="))
        if not (column and equals):
            raise VoxlensError(f"{text!r} is not COLUMN=VALUE. Write it like task=reading.")
        conditions[spellings.setdefault(column_key(column), column)].append(value)
    return dict(conditions)


def conditions_in_words(conditions: Conditions) -> str:
    return "; ".join(f"{column}={' or '.join(values)}" for column, values in conditions.items())


def rows_where(table: Table, conditions: Conditions, columns: Columns) -> Table:
    """Someone with no baseline among the chosen rows keeps their others."""
    if not conditions:
        return table
    chosen = np.ones(len(table), dtype=np.bool_)
    for column, values in conditions.items():
        wanted = set(_spellings(table, column, values))
        chosen &= [text in wanted for text in table.texts(column)]
    calm = baseline_rows(table)
    if not (chosen & ~calm).any():
        raise VoxlensError(
            f"{table.path}: No row has {conditions_in_words(conditions)}. Loosen the conditions."
        )
    people = np.array([text or "" for text in read_identifiers(table, columns.speaker).values])
    lacking = np.isin(people, np.setdiff1d(people[chosen], people[chosen & calm]))
    return table.take(np.flatnonzero(chosen | (calm & lacking)))


def _spellings(table: Table, column: str, values: list[str]) -> list[str]:
    texts, found = sorted(set(table.texts(column))), []
    for value in values:
        own = [text for text in texts if same_value(column, text, value)]
        own = own or [text for text, code in table.codes_of(column).items() if code == value]
        if not own:
            raise VoxlensError(
                f"{table.path}: No row has {value!r} in the column {column!r}. It holds: "
                f"{listed(filter(None, texts))}."
            )
        found += own
    return found
