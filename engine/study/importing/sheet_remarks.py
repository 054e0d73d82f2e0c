"""What to tell of a sheet before it is imported, while its rows still have their numbers."""

from collections import Counter
from collections.abc import Iterator, Mapping

from engine.study.categories import first_conflict, read_categories, read_identifiers
from engine.study.importing.columns import SCOPES, Meaning
from engine.study.slips import slips_in
from engine.study.tables import Table

_SAY_WHICH = (Meaning.FILE, Meaning.SPEAKER, Meaning.VISIT, Meaning.START, Meaning.END)


def remarks_on(table: Table, meanings: Mapping[str, Meaning]) -> Iterator[str]:
    yield from (finding.message for finding in table.findings)
    speakers = [f"of row {row}" for row in table.rows]
    for name in (name for name, meaning in meanings.items() if meaning is Meaning.SPEAKER):
        ids = read_identifiers(table, name)
        speakers = [own or unnamed for own, unnamed in zip(ids.values, speakers, strict=True)]
        yield from (finding.message for finding in ids.findings)
    yield from slips_in(table, speakers)
    yield from _repeated_rows(table, meanings)


def _repeated_rows(table: Table, meanings: Mapping[str, Meaning]) -> Iterator[str]:
    which = [table.texts(name) for name, meaning in meanings.items() if meaning in _SAY_WHICH]
    keys = list(zip(*which, strict=True))
    counts = Counter(keys)
    rows = [row for row, key in enumerate(keys) if counts[key] > 1 and any(key)]
    repeated = table.take(rows)
    for name, meaning in meanings.items():
        if rows and meaning in SCOPES and table.has(name):
            values = read_categories(repeated, name).values
            if conflict := first_conflict([keys[row] for row in rows], values):
                earlier, later = conflict
                yield (
                    f"Row {repeated.rows[later]} repeats row {repeated.rows[earlier]}, but its "
                    f"{name} is {values[later]!r} and not {values[earlier]!r}. Correct one."
                )
