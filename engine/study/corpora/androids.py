"""The Androids corpus: Italian reading and interviews, with and without depression."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from engine.annotations.tiers import Segment, ticks
from engine.errors import VoxlensError
from engine.study.corpora.contents import Contents, CorpusRecording, sex_of
from engine.study.corpora.folders import Folder
from engine.study.sheets.delimited import split_rows
from engine.suffixes import AUDIO_SUFFIXES
from engine.text import folded, read_text

# The number repeats across the groups, so only the two together name a speaker.
_STEM = r"(?P<speaker>\d+_(?P<group>[pc]))(?P<sex>[mf])(?P<age>\d+)_(?P<education>[1-4x])"
_FOLD_COLUMNS = {"reading": range(5), "interview": range(7, 12)}


def read_androids(folder: Folder, tasks: Collection[str], contents: Contents) -> None:
    """The clips in audio_clip are cut from the interviews, so they are passed over."""
    place = rf"(?P<task>{'|'.join(tasks)})-task/audio/(?P<folder>hc|pt)"
    folder.name_misfits(place, _STEM, AUDIO_SUFFIXES, "01_CF56_1")
    files = folder.one_each(f"{place}/{_STEM}", AUDIO_SUFFIXES, lambda m: (m["task"], m["speaker"]))
    folds = _folds(folder, tasks, contents)
    turns = _turns(folder, contents) if "interview" in tasks else {}
    for file, match in folder.find(f"{place}/{_STEM}", AUDIO_SUFFIXES):
        task, speaker, patient = match["task"], match["speaker"], match["group"] == "p"
        if files[task, speaker] != file:
            continue
        if patient != (match["folder"] == "pt"):
            reason = "Its name and its folder give different groups. Move or rename it."
            contents.left_out.append((folder.shown(file), reason))
            continue
        values = {
            "depression": str(int(patient)),
            "sex": sex_of(match["sex"]),
            "age": match["age"],
            "education": match["education"].strip("x"),
            "fold": folds.get((task, speaker), ""),
        }
        said = turns.get(speaker, []) if task == "interview" else None
        contents.recordings.append(CorpusRecording(file, speaker.upper(), values, task, said=said))
    contents.note_all(
        "Without an official fold, which --folds fold needs",
        [each.name for each in contents.recordings if folds and not each.values["fold"]],
    )
    contents.note_all(
        "In the fold lists but without audio",
        [f"{speaker.upper()} ({task})" for task, speaker in folds if (task, speaker) not in files],
    )


def _folds(
    folder: Folder, tasks: Collection[str], contents: Contents
) -> dict[tuple[str, str], str]:
    """By task and speaker. Each task has folds of its own."""
    found = defaultdict(set)
    rows = _rows(folder, "fold-lists?", "fold-lists.csv", contents)
    filled = {column for row in rows for column, cell in enumerate(row) if _speaker_in(cell)}
    if filled.difference(*_FOLD_COLUMNS.values()):
        contents.notes.append(
            "fold-lists.csv is passed over, as its columns have moved: reading belongs in A to E, "
            "and interviews in H to L. Restore the corpus's own file, and import again."
        )
        return {}
    for row in rows:
        for task in tasks:
            for fold, column in enumerate(_FOLD_COLUMNS[task], start=1):
                if column < len(row) and (speaker := _speaker_in(row[column])):
                    found[task, speaker].add(str(fold))
    contents.note_all(
        "Listed in two folds, and so given neither",
        [f"{speaker.upper()} ({task})" for (task, speaker), own in found.items() if len(own) > 1],
    )
    return {key: own.pop() for key, own in found.items() if len(own) == 1}


def _turns(folder: Folder, contents: Contents) -> dict[str, list[Segment]]:
    turns: dict[str, list[Segment]] = defaultdict(list)
    odd = []
    for stem, *times in _rows(folder, "interview_timedata", "interview_timedata.csv", contents):
        if speaker := _speaker_in(stem):
            try:
                edges = [_time(text) for text in times if text.strip()]
                pairs = zip(edges[::2], edges[1::2], strict=True)
                turns[speaker] += [Segment(start, end) for start, end in pairs]
            except ValueError:
                odd.append(stem)
    contents.note_all("In interview_timedata.csv, these rows are not pairs of seconds", odd)
    return turns


def _time(text: str) -> int:
    seconds = float(text.replace(",", "."))
    if not math.isfinite(seconds):
        raise ValueError(text)
    return ticks(seconds)


def _speaker_in(cell: str) -> str:
    """Blank for a heading. Stems come in single quotes, of which Excel drops the first."""
    match = re.match(_STEM, folded(cell).strip(" '\"\ufeff"))
    return match["speaker"] if match else ""


def _rows(folder: Folder, stem: str, name: str, contents: Contents) -> list[list[str]]:
    files = folder.one_each(stem, {".csv"}, lambda _: name)
    with contents.noting_faults():
        if not files:
            raise VoxlensError(f"{name} was not found. Put it in the folder, and import again.")
        return _read_rows(files[name])
    return []


def _read_rows(file: Path) -> list[list[str]]:
    """Neither file has one header over its rows, so neither is a table."""
    text = read_text(file)
    delimiter = max("\t;,", key=lambda each: len(re.findall(rf"_[1-4xX]['\" ]*{each}", text)))
    return list(filter(None, split_rows(text, file, delimiter)))
