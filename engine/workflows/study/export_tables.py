"""The tables of a study's export: participants, visits, recordings and segments."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from engine.annotations.tiers import SECOND, Segment
from engine.reports.spreadsheet import write_csv
from engine.study.store.annotations import Layer
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study

LayersByRecording = Mapping[int, Mapping[Layer, Sequence[Segment]]]

_WHOSE = ["file", "speaker", "visit"]
_SEGMENT_COLUMNS = [*_WHOSE, "tier", "rater", "start", "end", "label", "suggested"]


def write_people(study: Study, folder: Path) -> None:
    everyone = study.people.all()
    people = [{"speaker": each.name, **each.fields} for each in everyone]
    write_csv(pd.DataFrame(people), folder / "participants.csv")
    visits = [
        {"speaker": each.name, "visit": name, **values}
        for each in everyone
        for name, values in study.people.visits(each.id).items()
        if name or values
    ]
    if visits:
        write_csv(pd.DataFrame(visits), folder / "visits.csv")


def write_recordings(
    recordings: Sequence[StudyRecording],
    annotated: LayersByRecording,
    files: Mapping[int, str],
    folder: Path,
) -> None:
    """`files` has each recording's file in the export."""
    rows = [_row(each, files[each.id]) for each in recordings]
    write_csv(pd.DataFrame(rows), folder / "recordings.csv")
    segments = [
        (files[each.id], each.participant, each.visit, layer.tier, layer.rater, *_cells(segment))
        for each in recordings
        for layer, own in annotated.get(each.id, {}).items()
        for segment in own
    ]
    write_csv(pd.DataFrame(segments, columns=_SEGMENT_COLUMNS), folder / "segments.csv")


def _cells(segment: Segment) -> tuple[float, float, str, int]:
    return segment.start / SECOND, segment.end / SECOND, segment.label, int(segment.machine)


def _row(recording: StudyRecording, file: str) -> dict[str, object]:
    quality = recording.quality
    facts = {
        "imported as": recording.name,
        "duration (s)": recording.duration,
        "participant's turns": recording.voice,
        "clipped (share)": quality and quality.clipped,
        "snr (dB)": quality and quality.snr_db,
        "speech (s)": quality and quality.speech_s,
    }
    identity = {"file": file, "speaker": recording.participant, "visit": recording.visit}
    own = identity | {"baseline": int(recording.baseline)} | recording.fields
    return own | {name: value for name, value in facts.items() if name not in own}
