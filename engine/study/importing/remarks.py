"""What to tell before an import, while a sheet's rows still have their numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from engine.phrases import listed
from engine.study.categories import first_conflict, read_categories, read_identifiers
from engine.study.importing.columns import SCOPES, Meaning
from engine.study.importing.entries import Entry
from engine.study.slips import slips_in
from engine.study.tables import Table
from engine.suffixes import TABLE_SUFFIXES
from engine.text import folded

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


def unread_sheets(sources: Iterable[Path]) -> Iterator[str]:
    files = (file for folder in filter(Path.is_dir, sources) for file in sorted(folder.iterdir()))
    if names := [file.name for file in files if file.suffix.lower() in TABLE_SUFFIXES - {".txt"}]:
        yield f"The folder holds {listed(names)}. To read one as the spreadsheet, add it."


def unmatched_ids(entries: Sequence[Entry]) -> tuple[str, ...]:
    """Ids that are on one side only are usually one id spelt two ways, such as 007 and 7."""
    usable = [entry for entry in entries if not entry.problem]
    described = {folded(entry.speaker): entry.speaker for entry in usable if entry.row}
    heard = {folded(entry.speaker): entry.speaker for entry in usable if entry.name}
    visits = {(folded(e.speaker), folded(e.visit)) for e in usable if e.name}
    unheard = {
        f"{e.speaker} {e.visit}": f"{e.speaker} ({e.visit})"
        for e in usable
        if e.visit
        and folded(e.speaker) in heard
        and (folded(e.speaker), folded(e.visit)) not in visits
    }
    sides = [
        (unheard, heard, "Visits with no recording (put {visit} in the file name pattern)"),
        (described, heard, "In the sheet but with no recording"),
        (heard, described, "Recorded but not in the sheet"),
    ]
    return tuple(
        f"{words}: {listed(alone)}."
        for own, other, words in sides
        if other and (alone := [name for key, name in own.items() if key not in other])
    )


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
