"""The columns of the two tables: what each shows, sorts by and edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from desktop_app.jobs.study_tasks import Survey
from desktop_app.pages.cohort import cells
from desktop_app.pages.cohort.snapshot import Person
from desktop_app.wording import clock
from engine.study.store.people import Column, Scope
from engine.study.store.recordings import StudyRecording

GOOD, UNCHECKED, MISSING, UNMARKED = "Good", "Not checked", "Audio missing", "not marked"
Record = Any
"""A StudyRecording or a Person."""


@dataclass(frozen=True)
class Field:
    heading: str
    text: Callable[[Record], str]
    meaning: str
    cell: cells.Cell | None = None
    number: Callable[[Record], float] | None = None
    """What to sort and compare by, where the text does not say."""
    icon: Callable[[str], tuple[str, str]] | None = None
    """An icon's name and colour for a text."""
    column: Column | None = None
    """Where it is one of the user's own."""
    least_width: int = 60
    """In pixels, with room for texts that come later."""


def recording_fields(columns: Sequence[Column], survey: Survey, owner: cells.Owner) -> list[Field]:
    def quality(recording: StudyRecording) -> str:
        if recording.id in survey.missing:
            return MISSING
        if recording.quality is None:
            return UNCHECKED
        return ", ".join(recording.quality.faults()).capitalize() or GOOD

    unmarked = survey.unmarked

    def voice(recording: StudyRecording) -> str:
        return recording.voice or (UNMARKED if recording.id in unmarked else "")

    return [
        Field("Recording", attrgetter("name"), "The file that it was imported from"),
        Field("Participant", attrgetter("participant"), "Whose recording it is", owner),
        Field(
            "Quality",
            quality,
            "Clipping, noise or too little speech",
            number=lambda each: float("inf") if each.id in survey.missing else severity(each),
            icon=_quality_icon,
            least_width=160,
        ),
        _length(),
        *(_own(each, cells.RecordingValue(each)) for each in columns),
        Field("Visit", attrgetter("visit"), "Which of the participant’s visits", cells.Visit()),
        Field(
            "Baseline",
            lambda each: cells.YES if each.baseline else cells.NO,
            "Whether it is the participant’s calm reference",
            cells.Baseline(),
        ),
        Field(
            "Voice",
            voice,
            "Which speaker in the turns tier is the participant",
            cells.Voice(),
            least_width=96,
        ),
    ]


def participant_fields(columns: Sequence[Column]) -> list[Field]:
    def visits(person: Person) -> str:
        return str(len({each.visit_id for each in person.recordings}))

    def flagged(person: Person) -> str:
        return str(sum(severity(each) > 0 for each in person.recordings))

    return [
        Field("Participant", attrgetter("name"), "Their id", cells.ParticipantName()),
        *(
            _own(each, cells.ParticipantValue(each))
            for each in columns
            if each.scope is Scope.PARTICIPANT
        ),
        Field("Recordings", lambda each: str(len(each.recordings)), "How many they have"),
        Field("Visits", visits, "How many have a recording"),
        _length(),
        Field("Flagged", flagged, "Recordings with clipping, noise or too little speech"),
    ]


def severity(recording: StudyRecording) -> float:
    return recording.quality.severity if recording.quality else 0.0


def _length() -> Field:
    meaning = "Minutes and seconds of audio. Filter in seconds, as in length>2"
    return Field(
        "Length", lambda each: clock(each.duration, 1), meaning, number=attrgetter("duration")
    )


def _own(column: Column, cell: cells.Cell) -> Field:
    name = column.name
    meaning = f"One value for each {column.scope}"
    return Field(name, lambda each: each.fields.get(name, ""), meaning, cell, column=column)


def _quality_icon(text: str) -> tuple[str, str]:
    icons = {
        GOOD: ("check", "green"),
        UNCHECKED: ("timer-sand-empty", "muted"),
        MISSING: ("file-question-outline", "danger"),
    }
    return icons.get(text, ("alert-outline", "orange"))
