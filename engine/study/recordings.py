"""Which audio to analyse, from files, folders and tables."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.audio.decoding import AUDIO_SUFFIXES
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.study.categories import YES, answer, read_identifiers
from engine.study.numbers import is_missing, read_numbers
from engine.study.tables import TABLE_SUFFIXES, Table, read_table

Inputs = PathLike | Sequence[PathLike]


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


def as_paths(inputs: Inputs) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))


def gather_recordings(inputs: Inputs, columns: Columns) -> list[Recording]:
    recordings = []
    for path in as_paths(inputs):
        if not path.exists():
            raise VoxlensError(f"{path}: There is no such file or folder. Check its path.")
        if path.is_dir():
            recordings += [Recording(file, str(file)) for file in _audio_under(path)]
        elif path.suffix.lower() in TABLE_SUFFIXES:
            recordings += recordings_in(read_table(path, [columns.file, columns.speaker]), columns)
        else:
            recordings.append(Recording(path, str(path)))
    return recordings


def recordings_in(table: Table, columns: Columns) -> list[Recording]:
    """One for each row."""
    names = table.texts(columns.file)
    if "" in names:
        raise table.fault(
            names.index(""), columns.file, "No file is named. Add it, or delete the row."
        )
    speakers = [""] * len(table)
    if table.has(columns.speaker) or columns.speaker != Columns.speaker:
        speakers = read_speakers(table, columns.speaker).tolist()
    starts, ends = _seconds(table, "start"), _seconds(table, "end")
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if (start or 0) < 0 or (end is not None and end <= (start or 0)):
            raise table.fault(
                index, "end", "Times are seconds from 0, with the end after the start."
            )
    return [
        Recording(_locate(table.path.parent, name), name, speaker, start, end, calm, table.path)
        for name, speaker, start, end, calm in zip(
            names, speakers, starts, ends, baseline_rows(table).tolist(), strict=True
        )
    ]


def read_speakers(table: Table, column: str) -> NDArray[np.str_]:
    speakers = read_identifiers(table, column).values
    if None in speakers:
        raise table.fault(
            speakers.index(None), column, "The speaker is blank. Give each person one id."
        )
    return np.array(speakers, dtype=np.str_)


def baseline_rows(table: Table) -> NDArray[np.bool_]:
    texts = table.texts("baseline") if table.has("baseline") else [""] * len(table)
    marked = set()
    for text in dict.fromkeys(texts):
        if not is_missing(text) and answer(text) is None:
            raise table.fault(
                texts.index(text),
                "baseline",
                f"{text!r} is neither 1 nor 0. Mark calm reference recordings with 1, or rename "
                "the column if it means something else.",
            )
        if answer(text) == YES:
            marked.add(text)
    return np.array([text in marked for text in texts], dtype=np.bool_)


def _seconds(table: Table, column: str) -> list[float | None]:
    if not table.has(column):
        return [None] * len(table)
    return [None if np.isnan(time) else time for time in read_numbers(table, column).tolist()]


def _locate(folder: Path, name: str) -> Path:
    """Tables travel between systems, which differ in their slashes and in how accents are kept."""
    name = name.replace("\\", "/").replace("\0", "")
    spellings = [name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)]
    paths = [folder / spelling for spelling in dict.fromkeys(spellings)]
    return paths[0] if len(paths) == 1 else next(filter(os.path.exists, paths), paths[0])


def _audio_under(folder: Path) -> list[Path]:
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in AUDIO_SUFFIXES
        and not file.name.startswith(".")
        and file.is_file()
    )
    if not files:
        raise VoxlensError(
            f"{folder}: The folder has no audio files. Voxlens looks for "
            f"{', '.join(sorted(AUDIO_SUFFIXES))}."
        )
    return files
