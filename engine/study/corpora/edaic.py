"""The Extended DAIC: interviews by a virtual agent, with PHQ-8 and PTSD scores."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np

from engine.annotations.tiers import Segment, ticks
from engine.study.corpora.contents import Contents, CorpusRecording, cells, sex_of
from engine.study.corpora.folders import Folder
from engine.study.numbers import read_numbers
from engine.study.tables import read_table
from engine.suffixes import AUDIO_SUFFIXES

_SPLITS = {"train": "train", "dev": "development", "test": "test"}
_LABELS = {
    "phq_binary": "PHQ_Binary",
    "phq_score": "PHQ_Score",
    "ptsd": "PCL-C (PTSD)",
    "ptsd_severity": "PTSD Severity",
}
_DEPRESSED_FROM = 10


def read_edaic(folder: Folder, tasks: Collection[str], contents: Contents) -> None:
    audio = folder.one_each(r"(\d+)_audio", AUDIO_SUFFIXES, lambda match: match[1])
    transcripts = folder.one_each(r"(\d+)_transcript", {".csv"}, lambda match: match[1])
    folder.name_misfits(r"\d+_p", r"\d+_audio", AUDIO_SUFFIXES, "300_AUDIO")
    labels = _labels(folder, contents)
    for speaker, file in audio.items():
        values, *others = labels.get(speaker, [{}])
        if any(other != values for other in others):
            reason = "The split files list its participant twice, and differently. Keep one row."
            contents.left_out.append((folder.shown(file), reason))
            continue
        said = []
        if speaker in transcripts:
            with contents.noting_faults():
                said = _utterances(transcripts[speaker], contents)
        contents.recordings.append(CorpusRecording(file, speaker, values, said=said))
    contents.note_all("In no split file, so unlabelled", [s for s in audio if s not in labels])
    contents.note_all(
        "In a split file but without audio", [s for s in labels if s and s not in audio]
    )
    contents.note_all(
        f"phq_binary is kept as published, though a score of {_DEPRESSED_FROM} or more usually "
        "means 1, and it disagrees for",
        [each.speaker for each in contents.recordings if _disagrees(each.values)],
    )


def _labels(folder: Folder, contents: Contents) -> dict[str, list[dict[str, str]]]:
    """Every row about each participant."""
    files = folder.one_each("(train|dev|test)_split", {".csv"}, lambda match: match[1])
    contents.note_all("Not found", [f"{part}_split.csv" for part in _SPLITS if part not in files])
    rows = defaultdict(list)
    for part, file in files.items():
        with contents.noting_faults():
            table = read_table(file, ["Participant_ID", "Gender", *_LABELS.values()])
            lacking = [name for name in ("Gender", *_LABELS.values()) if not table.has(name)]
            contents.note_all(f"{file.name} lacks the columns", lacking)
            columns = {ours: cells(table, theirs) for ours, theirs in _LABELS.items()}
            columns["sex"] = list(map(sex_of, cells(table, "Gender")))
            for index, speaker in enumerate(table.texts("Participant_ID")):
                values = {name: texts[index] for name, texts in columns.items()}
                rows[speaker.removesuffix(".0")].append(values | {"split": _SPLITS[part]})
    return rows


def _utterances(file: Path, contents: Contents) -> list[Segment]:
    table = read_table(file, ["Start_Time", "End_Time", "Text"])
    starts, ends = read_numbers(table, "Start_Time"), read_numbers(table, "End_Time")
    said, odd = [], []
    for row, start, end, words in zip(table.rows, starts, ends, cells(table, "Text"), strict=True):
        # A wrong time can stretch a row over much of the interview, the agent's part included.
        covered = np.count_nonzero((starts > start) & (ends < end))
        if start < end and covered < 2:
            said.append(Segment(ticks(start), ticks(end), words))
        else:
            odd.append(str(row))
    contents.note_all(f"In {file.name}, rows with impossible times are left out", odd)
    return said


def _disagrees(values: dict[str, str]) -> bool:
    binary, score = values.get("phq_binary"), values.get("phq_score", "")
    return (
        binary in ("0", "1")
        and score.isdecimal()
        and (int(score) >= _DEPRESSED_FROM) != (binary == "1")
    )
