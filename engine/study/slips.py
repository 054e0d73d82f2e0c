"""Rows that cannot all be right, each named as the user's spreadsheet numbers it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.findings import Finding
from engine.phrases import listed
from engine.study.categories import first_conflict, read_categories
from engine.study.column_names import is_age_in_years, is_sex
from engine.study.numbers import is_missing, numeric_share, read_numbers
from engine.study.tables import Table

_OLDEST = 120
_MISSING_CODES = (-9999, -999, -99, -9, 999, 9999)
_RARE = 0.1


def check_ages(table: Table, column: str, numbers: NDArray[np.float64]) -> None:
    impossible = np.flatnonzero((numbers < 0) | (numbers > _OLDEST)).tolist()
    if is_age_in_years(column) and impossible:
        first, *others = sorted(impossible, key=table.rows.__getitem__)
        more = f" See also {table.places_of(others)}." if others else ""
        message = f"{numbers[first]:g} is not an age in years. Leave unknown ages blank.{more}"
        raise table.fault(first, column, message)


def check_one_sex_each(table: Table, column: str, speakers: Sequence[str]) -> None:
    values = read_categories(table, column).values
    if conflict := first_conflict(speakers, values):
        earlier, later = sorted(conflict, key=table.rows.__getitem__)
        raise table.fault(
            later,
            column,
            f"Speaker {speakers[later]!r} is {values[later]!r} here but {values[earlier]!r} "
            f"in {table.place_of(earlier)}. Correct one, or give two people two ids.",
        )


def slips_in(table: Table, speakers: Sequence[str]) -> Iterator[str]:
    """In words, what the checks of age and sex would refuse."""
    for name in table.names:
        try:
            if is_sex(name):
                check_one_sex_each(table, name, speakers)
            elif is_age_in_years(name) and numeric_share(table.texts(name)) == 1:
                check_ages(table, name, read_numbers(table, name))
        except VoxlensError as error:
            # Reports are passed on, and a path says who made them.
            yield str(error).replace(str(table.path), table.title, 1)


def suspect_codes(table: Table, column: str, numbers: NDArray[np.float64]) -> tuple[Finding, ...]:
    """Values such as 999 and -99, where they lie far outside the column's others."""
    coded = np.isin(numbers, _MISSING_CODES)
    others = numbers[~coded & ~np.isnan(numbers)]
    if not len(others):
        return ()
    far = coded & ((numbers > 4 * abs(others).max()) | (numbers < 4 * min(0, others.min())))
    if not far.any():
        return ()
    message = (
        f"In {column}, {listed(f'{number:g}' for number in numbers[far])} was taken as a number "
        f"({table.places_of(np.flatnonzero(far).tolist())}). If it means unknown, leave it blank."
    )
    return (Finding("table_slip", message),)


def check_repeated_rows(
    table: Table,
    target: str,
    labels: Sequence[Hashable | None],
    file_column: str,
    speakers: Sequence[str] | None,
) -> None:
    """Refuses rows that differ in their label alone, where a row is a file or a person.

    Elsewhere, such rows may well be two recordings of one person in two conditions.
    """
    if table.listings:
        return
    if table.has(file_column):
        owners: Sequence[str] = ["" if is_missing(n) else n for n in table.texts(file_column)]
    elif speakers and _one_row_each(speakers):
        owners = speakers
    else:
        return
    counts, place = Counter(owners), table.names.index(table.spelling(target))
    rows = [row for row, owner in enumerate(owners) if owner and counts[owner] > 1]
    rows.sort(key=table.rows.__getitem__)
    keys = [(*table.cells[row][:place], *table.cells[row][place + 1 :]) for row in rows]
    if conflict := first_conflict(keys, [labels[row] for row in rows]):
        earlier, later = (rows[each] for each in conflict)
        raise table.fault(
            later,
            target,
            f"{owners[later]} has another label in {table.place_of(earlier)}. Delete one of the "
            "two rows, or add a column that tells them apart.",
        )


def lone_label_changes(
    table: Table, target: str, labels: Sequence[Hashable | None], speakers: Sequence[str]
) -> tuple[Finding, ...]:
    """One such slip makes the label a matter of recordings, and not of people."""
    first_rows: dict[str, dict[Hashable, int]] = defaultdict(dict)
    for row, (speaker, label) in enumerate(zip(speakers, labels, strict=True)):
        if label is not None:
            first_rows[speaker].setdefault(label, row)
    changing = {speaker: rows for speaker, rows in first_rows.items() if len(rows) > 1}
    if not 0 < len(changing) <= _RARE * len(first_rows):
        return ()
    named = (f"{each} ({table.places_of(changing[each].values())})" for each in sorted(changing))
    message = (
        f"Most people have one value of {target}, but these have several: "
        f"{listed(named, separator='; ')}. So recordings are counted, not people. "
        "Correct any that is a slip."
    )
    return (Finding("table_slip", message),)


def _one_row_each(speakers: Sequence[str]) -> bool:
    counts = Counter(speakers)
    return sum(count > 1 for count in counts.values()) <= _RARE * len(counts)
