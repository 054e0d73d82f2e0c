"""What an import would bring in, for the user to check first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from engine.errors import VoxlensError
from engine.study.file_search import audio_under
from engine.study.importing.columns import EXPECTED_NAMES, SCOPES, Meaning, guess_meaning, roles_of
from engine.study.importing.entries import Entry, entries_in, with_audio
from engine.study.importing.name_patterns import ANYWHERE, guess_pattern, with_visit
from engine.study.importing.naming import is_unnamed, named
from engine.study.importing.remarks import remarks_on, unmatched_ids, unread_sheets
from engine.study.store.recordings import StudyRecording
from engine.study.tables import Table, read_table
from engine.suffixes import TABLE_SUFFIXES
from engine.text import folded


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
        entries = entries_in(table, roles)
    of_files = Meaning.FILE in roles.values()
    if of_files and sheet:
        entries = with_audio(entries, sheet.parent, files, known)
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
    unnamed = [PurePosixPath(e.name) for e in entries if is_unnamed(e)]
    if unnamed and not (of_files and Meaning.SPEAKER in roles.values()):
        pattern = request.pattern or _guessed_pattern(unnamed, entries, of_files)
        entries = named(entries, pattern, guessed=not request.pattern)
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
    remarks = (
        *(remarks_on(table, meanings) if table else ()),
        *unmatched_ids(entries),
        *(() if sheet else unread_sheets(request.sources)),
    )
    source = sheet.name if sheet else "file names"
    return ImportPreview(request, source, pattern, meanings, examples, tuple(entries), remarks)


def _guessed_pattern(files: list[PurePosixPath], entries: list[Entry], of_files: bool) -> str:
    pattern = guess_pattern(files, {entry.speaker for entry in entries} - {""})
    visits = {entry.visit for entry in entries} - {""}
    placed = visits and not of_files and pattern != ANYWHERE
    return with_visit(pattern, files, visits) if placed else pattern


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
