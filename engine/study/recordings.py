"""Which audio to analyse, from files, folders and tables."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import PathLike
from engine.findings import tell
from engine.study.cache import CachePlace
from engine.study.file_search import Found, audio_under, find_files
from engine.study.numbers import is_missing
from engine.study.standard_columns import baseline_rows, channels_in, read_speaker_ids, stretches_in
from engine.study.store.study import is_study
from engine.study.study_tables import read_table_or_study
from engine.study.tables import Table
from engine.suffixes import TABLE_SUFFIXES
from engine.text import folded

Inputs = PathLike | Sequence[PathLike]

_NO_FILE = "No file is named. Add it, or delete the row."


@dataclass(frozen=True)
class Columns:
    """What a table calls its standard columns."""

    file: str = "file"
    speaker: str = "speaker"


@dataclass(frozen=True)
class Recording:
    path: Path
    name: str
    """The file as the user wrote it."""
    speaker: str = ""
    start: float | None = None
    end: float | None = None
    is_baseline: bool = False
    table: Path | None = None
    """Where it is listed. Ids mean nothing outside their own table."""
    cache: CachePlace | None = None
    """Its study's own cache."""
    within: tuple[tuple[float, float], ...] | None = None
    """Where others speak too: the seconds of the file in which this speaker alone does."""
    obstacle: str = ""
    """Why it must not be analysed, or nothing."""
    visit: str = ""
    room: tuple[int, int] | None = None
    """The seed of a simulated room in which to hear it."""
    channel: int | None = None
    """The one channel to hear, counted from 1. Without it, they are mixed."""
    drafted: bool = False
    """Whether `within` rests on turns that no person has accepted."""

    @property
    def shown(self) -> str:
        """How to name it in an error. A study's own file names mean nothing to its user."""
        return f"{self.table}, {self.name}" if self.table and self.cache else str(self.path)


def baselines_for(recording: Recording, calm: Sequence[Recording]) -> list[int]:
    """Places among its speaker's `calm` ones: those of its own visit, or else all of them."""
    same_visit = [place for place, each in enumerate(calm) if each.visit == recording.visit]
    return same_visit or list(range(len(calm)))


def as_paths(inputs: Inputs) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))


def gather_recordings(inputs: Inputs, columns: Columns) -> list[Recording]:
    recordings = []
    for path in as_paths(inputs):
        if not path.exists():
            raise VoxlensError(f"{path}: There is no such file or folder. Check its path.")
        if is_study(path) or (path.suffix.lower() in TABLE_SUFFIXES and not path.is_dir()):
            table = read_table_or_study(path, [columns.file, columns.speaker])
            recordings += recordings_in(table, columns)
            tell(table.findings)
        elif path.is_dir():
            recordings += [Recording(file, str(file)) for file in audio_under(path)]
        else:
            recordings.append(Recording(path, str(path)))
    return recordings


def recordings_in(table: Table, columns: Columns) -> list[Recording]:
    """One for each row."""
    names = table.texts(columns.file)
    speakers = [""] * len(table)
    if table.has(columns.speaker) or columns.speaker != Columns.speaker:
        speakers = [name or "" for name in read_speaker_ids(table, columns.speaker).values]
    times = stretches_in(table, *(name if table.has(name) else None for name in ("start", "end")))
    visits = list(map(folded, table.texts("visit"))) if table.has("visit") else [""] * len(table)
    channels = channels_in(table, columns.file)
    found = {} if table.listings else _named_files(table, names)
    recordings = []
    for index, calm in enumerate(baseline_rows(table).tolist()):
        name, row = names[index], table.rows[index]
        if listing := table.listings.get(row):
            source = vars(listing)
        else:
            # A path of its own, so that two blank rows are not one recording listed twice.
            source = (found.get(name) or Found(table.path / f"row {row}", _NO_FILE))._asdict()
        start, end = times[index]
        recordings.append(
            Recording(
                name=name,
                speaker=speakers[index],
                start=start,
                end=end,
                is_baseline=calm,
                table=table.path,
                visit=visits[index],
                channel=channels[index],
                **source,
            )
        )
    return recordings


def _named_files(table: Table, names: Sequence[str]) -> dict[str, Found]:
    """`NA` is a name only where there is such a file."""
    found = find_files(table.path.parent, filter(None, names))
    return {
        name: each for name, each in found.items() if not is_missing(name) or each.path.is_file()
    }
