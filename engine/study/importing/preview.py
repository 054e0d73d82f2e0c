"""What an import would bring in, for the user to check first."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from engine.errors import VoxlensError
from engine.phrases import listed
from engine.study.file_search import find_files
from engine.study.importing.columns import EXPECTED_NAMES, SCOPES, Meaning, guess_meaning, roles_of
from engine.study.importing.name_patterns import SPEAKER, NamePattern, guess_pattern, with_visit
from engine.study.importing.sheet_remarks import remarks_on
from engine.study.numbers import is_missing
from engine.study.path_endings import endings
from engine.study.recordings import audio_under, baseline_rows, stretches_in
from engine.study.store.recordings import StudyRecording
from engine.study.tables import Table, read_table
from engine.suffixes import TABLE_SUFFIXES
from engine.text import column_key, folded


@dataclass(frozen=True)
class ImportRequest:
    sources: tuple[Path, ...]
    """Audio files, folders of them, and at most one spreadsheet."""
    pattern: str | None = None
    """How file names give the speaker, as a NamePattern. None to guess where it is needed."""
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    """For the columns that were guessed wrongly."""
    link: bool = False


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


@dataclass(frozen=True)
class ImportPreview:
    request: ImportRequest
    source: str
    pattern: str
    """The one in use, or nothing where the sheet says who speaks."""
    meanings: dict[str, Meaning]
    """Of every column of the sheet, and of each further value in the pattern."""
    examples: dict[str, tuple[str, ...]]
    entries: tuple[Entry, ...]
    remarks: tuple[str, ...]


def preview_import(request: ImportRequest, known: Sequence[StudyRecording] = ()) -> ImportPreview:
    """`known` are the study's recordings, which a sheet may name without their audio."""
    files, sheet = _gather(request.sources)
    table, roles, entries = None, {}, []
    if sheet:
        table = read_table(sheet, [*EXPECTED_NAMES, *request.meanings])
        # A choice of scope may be about a value in the pattern, which the sheet lacks.
        own = {
            n: m
            for n, m in request.meanings.items()
            if table.has(n) or m not in (*SCOPES, Meaning.IGNORED)
        }
        roles = roles_of(table, own)
        entries = _rows(table, roles)
    of_files = Meaning.FILE in roles.values()
    if of_files and sheet:
        entries = _with_audio(entries, sheet.parent, files, known)
        in_sheet = {entry.path.resolve() for entry in entries if entry.path}
        problem = "It is not in the sheet. Add a row for it, or import it without the sheet."
        entries += [
            Entry("", name=n, path=p, problem=problem)
            for p, n in files.items()
            if p.resolve() not in in_sheet
        ]
    else:
        entries += [Entry("", name=name, path=path) for path, name in files.items()]
    pattern = ""
    unnamed = [PurePosixPath(e.name) for e in entries if e.path and not (e.speaker or e.problem)]
    if unnamed and not (of_files and Meaning.SPEAKER in roles.values()):
        pattern = request.pattern or _guessed_pattern(unnamed, entries, of_files)
        entries = list(map(partial(_named_by, NamePattern(pattern)), entries))
    entries = [
        entry if entry.speaker or entry.problem else replace(entry, problem="It has no speaker.")
        for entry in entries
    ]
    meanings = _meanings(entries, table, roles, request.meanings)
    examples = {
        name: _examples(
            table.texts(name)
            if table and table.has(name)
            else (e.values.get(name, "") for e in entries)
        )
        for name in meanings
    }
    source = sheet.name if sheet else "file names"
    return ImportPreview(
        request,
        source,
        pattern,
        meanings,
        examples,
        tuple(entries),
        (
            *(remarks_on(table, meanings) if table else ()),
            *_remarks(entries),
            *_unread_sheets(request.sources, sheet),
        ),
    )


def _guessed_pattern(files: list[PurePosixPath], entries: list[Entry], of_files: bool) -> str:
    pattern = guess_pattern(files, {entry.speaker for entry in entries} - {""})
    visits = {entry.visit for entry in entries} - {""}
    return with_visit(pattern, files, visits) if visits and not of_files else pattern


def _gather(sources: Iterable[Path]) -> tuple[dict[Path, str], Path | None]:
    """Each audio file with its name below the folder that was given, and the sheet."""
    files: dict[Path, str] = {}
    sheets = []
    for source in sources:
        if not source.exists():
            raise VoxlensError(f"{source}: There is no such file or folder. Check its path.")
        if source.is_dir():
            files |= {file: file.relative_to(source).as_posix() for file in audio_under(source)}
        elif source.suffix.lower() in TABLE_SUFFIXES:
            sheets.append(source)
        else:
            files[source] = source.name
    if len(sheets) > 1 or not (files or sheets):
        raise VoxlensError("Give recordings, a spreadsheet, or both: one spreadsheet at a time.")
    return files, next(iter(sheets), None)


def _rows(table: Table, roles: Mapping[str, Meaning]) -> list[Entry]:
    column = {meaning: name for name, meaning in roles.items()}
    if not {Meaning.FILE, Meaning.SPEAKER} & set(column):
        raise VoxlensError(
            f"{table.path}: No column names the speaker or the file. Call one of these speaker, "
            f"or say which it is (in a command, --speaker-column): "
            f"{', '.join(filter(None, table.names))}."
        )
    speakers, visits, names = (
        table.texts(column[meaning]) if meaning in column else [""] * len(table)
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


def _with_audio(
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


def _named_by(pattern: NamePattern, entry: Entry) -> Entry:
    if not entry.path or entry.speaker or entry.problem:
        return entry
    values = pattern.read(entry.path.absolute())
    if values is None:
        return replace(entry, problem="Its name does not fit the pattern.")
    roles = {
        column_key(name): values.pop(name)
        for name in list(values)
        if column_key(name) in (SPEAKER, "visit")
    }
    return replace(
        entry,
        speaker=roles[SPEAKER],
        visit=roles.get("visit", entry.visit),
        values={**values, **entry.values},
    )


def _meanings(
    entries: Sequence[Entry],
    table: Table | None,
    roles: Mapping[str, Meaning],
    chosen: Mapping[str, Meaning],
) -> dict[str, Meaning]:
    names = [
        *filter(None, table.names if table else ()),
        *{name: None for e in entries for name in e.values},
    ]
    meanings = {}
    for name in dict.fromkeys(names):
        own = [entry for entry in entries if name in entry.values and not entry.problem]
        people = [folded(entry.speaker) for entry in own]
        visits = [(person, folded(entry.visit)) for person, entry in zip(people, own, strict=True)]
        values, of_files = [entry.values[name] for entry in own], any(entry.name for entry in own)
        meanings[name] = (
            roles.get(name)
            or chosen.get(name)
            or guess_meaning(name, values, people, visits, of_files=of_files)
        )
    return meanings


def _examples(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(texts)))[:5]


def _unread_sheets(sources: Iterable[Path], sheet: Path | None) -> tuple[str, ...]:
    folders = [] if sheet else filter(Path.is_dir, sources)
    names = [
        f.name
        for folder in folders
        for f in sorted(folder.iterdir())
        if f.suffix.lower() in TABLE_SUFFIXES - {".txt"}
    ]
    return (f"The folder holds {listed(names)}. To read one as the spreadsheet, add it.",) * bool(
        names
    )


def _remarks(entries: Sequence[Entry]) -> tuple[str, ...]:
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
