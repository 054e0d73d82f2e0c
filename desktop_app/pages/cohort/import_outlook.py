"""An import's preview as the panel shows it. This runs in a worker, so it imports no Qt."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import VoxlensError
from engine.phrases import counted
from engine.progress import Progress
from engine.suffixes import TABLE_SUFFIXES

if TYPE_CHECKING:
    from engine.study.importing.preview import Entry, ImportPreview
    from engine.study.store.study import Study


@dataclass(frozen=True)
class Choices:
    sources: tuple[Path, ...] = ()
    pattern: str | None = None
    meanings: dict[str, str] = field(default_factory=dict)
    link: bool = False


@dataclass(frozen=True)
class Outlook:
    preview: ImportPreview | None = None
    """None where there is nothing that could be imported."""
    pattern: str = ""
    columns: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each one's meaning, and some of its values."""
    options: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    rows: list[tuple[str, ...]] = field(default_factory=list)
    summary: str = ""
    warning: str = ""


def foresee(study: Study | None, choices: Choices, progress: Progress) -> Outlook:
    from engine.study.importing.columns import SCOPES, Meaning
    from engine.study.importing.preview import ImportRequest, preview_import
    from engine.text import folded

    meanings = {name: Meaning(text) for name, text in choices.meanings.items()}
    request = ImportRequest(choices.sources, choices.pattern, meanings, choices.link)
    options = tuple(map(str, Meaning))
    try:
        preview = preview_import(request, study.recordings.all() if study else ())
    except VoxlensError as error:
        return Outlook(columns=_bare_columns(choices), options=options, warning=str(error))
    kept = [name for name, meaning in preview.meanings.items() if meaning in SCOPES]
    usable = [each for each in preview.entries if not each.problem]
    recordings = {(each.path, each.existing) for each in usable if each.name}
    people = {folded(each.speaker) for each in usable}
    summary = f"{counted(len(recordings), 'recording')}, {counted(len(people), 'participant')}"
    if left_out := len(preview.entries) - len(usable):
        summary += f"; {left_out:,} will be left out"
    headings = ("File or row", "Participant", "Visit", *kept, "Problem")
    # A file's row shows what the sheet says of its speaker too, which proves that they were joined.
    told = {(folded(e.speaker), folded(e.visit)): e.values for e in usable if not e.name}
    rows = []
    for entry in sorted(preview.entries, key=lambda e: (not e.problem, not e.name)):
        person, visit = folded(entry.speaker), folded(entry.visit)
        values = {**told.get((person, ""), {}), **told.get((person, visit), {}), **entry.values}
        rows.append(_row(entry, [values.get(name, "") for name in kept]))
    places = [place for place in range(len(headings)) if any(row[place] for row in rows)]
    first = [f"{_name(e)}: {e.problem}" for e in preview.entries if e.problem][:2]
    return Outlook(
        preview if usable else None,
        preview.pattern,
        {n: (str(m), ", ".join(preview.examples[n])) for n, m in preview.meanings.items()},
        options,
        tuple(headings[place] for place in places),
        [tuple(row[place] for place in places) for row in rows],
        summary,
        "\n".join([*first, *preview.remarks]),
    )


def _row(entry: Entry, values: list[str]) -> tuple[str, ...]:
    name = "⚠ " * bool(entry.problem) + _name(entry)
    return name, entry.speaker, entry.visit, *values, entry.problem


def _name(entry: Entry) -> str:
    return entry.name or f"Row {entry.row}"


def _bare_columns(choices: Choices) -> dict[str, tuple[str, str]]:
    """The way out of a refusal is often to say what a column means, so they stay on offer."""
    from engine.study.importing.columns import EXPECTED_NAMES
    from engine.study.tables import read_table

    sheets = [path for path in choices.sources if path.suffix.lower() in TABLE_SUFFIXES]
    try:
        return {
            name: (choices.meanings.get(name, ""), ", ".join(table.texts(name)[:5]))
            for table in (read_table(sheet, EXPECTED_NAMES) for sheet in sheets[:1])
            for name in filter(None, table.names)
        }
    except VoxlensError:
        return {}
