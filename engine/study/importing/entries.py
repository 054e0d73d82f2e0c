"""What each row of a sheet, or each file, would add to a study."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.errors import VoxlensError
from engine.study.file_search import find_files
from engine.study.importing.columns import SCOPES, Meaning
from engine.study.numbers import is_missing
from engine.study.path_endings import endings
from engine.study.standard_columns import baseline_rows, stretches_in
from engine.study.store.recordings import StudyRecording
from engine.study.tables import Table
from engine.text import folded


@dataclass(frozen=True)
class Entry:
    """A recording, a stretch of one, or with no `name` a person or a visit."""

    speaker: str
    visit: str = ""
    name: str = ""
    path: Path | None = None
    existing: int | None = None
    """The study's recording that a row is about, where there is no file to bring in."""
    row: int | None = None
    baseline: bool | None = None
    stretch: tuple[float, float | None] | None = None
    """Its values about the recording then become segments, in a tier for each column."""
    values: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""
    """Why it will be left out, or nothing."""


def entries_in(table: Table, roles: Mapping[str, Meaning]) -> list[Entry]:
    column = {meaning: name for name, meaning in roles.items()}
    if not {Meaning.FILE, Meaning.SPEAKER} & set(column):
        raise VoxlensError(
            f"{table.path}: No column names the speaker or the file. Call one of these speaker, "
            f"or say which it is (in a command, --speaker-column): "
            f"{', '.join(filter(None, table.names))}."
        )
    speakers, visits, names = (
        _as_typed(table.texts(column[meaning])) if meaning in column else [""] * len(table)
        for meaning in (Meaning.SPEAKER, Meaning.VISIT, Meaning.FILE)
    )
    marks: Sequence[bool | None] = [None] * len(table)
    if Meaning.BASELINE in column:
        marks = baseline_rows(table, column[Meaning.BASELINE]).tolist()
    stretches = stretches_in(table, column.get(Meaning.START), column.get(Meaning.END))
    others = {
        name: table.texts(name)
        for name in table.names
        if name and roles.get(name, Meaning.OF_VISIT) in SCOPES
    }
    return [
        Entry(
            speakers[index],
            visits[index],
            names[index].replace("\\", "/"),
            row=row,
            baseline=marks[index],
            stretch=None if (start, end) == (None, None) else (start or 0, end),
            values={
                name: "" if is_missing(texts[index]) else texts[index]
                for name, texts in others.items()
            },
        )
        for index, (row, (start, end)) in enumerate(zip(table.rows, stretches, strict=True))
    ]


def _as_typed(ids: list[str]) -> list[str]:
    """One blank cell makes pandas write a whole column of 1, 2, 3 as 1.0, 2.0, 3.0."""
    if all(re.fullmatch(r"\d+[.,]0+", each) for each in ids if each):
        return [re.split("[.,]", each)[0] for each in ids]
    return ids


def with_audio(
    entries: list[Entry], beside: Path, files: Mapping[Path, str], known: Sequence[StudyRecording]
) -> list[Entry]:
    """A file may be named with or without its folders and its suffix, as long as only one fits."""
    in_study = defaultdict(list)
    for recording in known:
        for ending in endings(recording.name):
            in_study[ending, ""].append(recording)
            in_study[ending, folded(recording.participant)].append(recording)
    on_disk = find_files(beside, [entry.name for entry in entries if entry.name], files or None)

    def found(entry: Entry) -> Entry:
        if not entry.name:
            return entry
        path, ambiguity = on_disk[entry.name]
        own = in_study.get((folded(entry.name), folded(entry.speaker)), [])
        # A file that merely lies near the sheet does not outrank the study's own of that name.
        sure = files or path == beside / entry.name or len(own) != 1
        if sure and not ambiguity and os.path.isfile(path):  # noqa: PTH113
            return replace(entry, path=path)
        if len(own) == 1 and not (files and ambiguity):
            return replace(
                entry, existing=own[0].id, speaker=own[0].participant, visit=own[0].visit
            )
        missing = "No such audio file was found. Check its name, or add its folder."
        return replace(entry, problem=ambiguity or missing)

    return list(map(found, entries))
