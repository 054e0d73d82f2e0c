"""All that the page shows of a study, read in one go off the GUI thread."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.progress import Progress

if TYPE_CHECKING:
    from engine.study.store.conflicts import Conflict
    from engine.study.store.outputs import Output
    from engine.study.store.people import Column
    from engine.study.store.recordings import StudyRecording
    from engine.study.store.study import Study


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    fields: dict[str, str]
    recordings: list[StudyRecording]

    @property
    def duration(self) -> float:
        return sum(each.duration for each in self.recordings)


@dataclass(frozen=True)
class Snapshot:
    recordings: list[StudyRecording] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)


def read_snapshot(study: Study, progress: Progress) -> Snapshot:
    from engine.study.store.people import Scope

    recordings, own = study.recordings.all(), defaultdict(list)
    for recording in recordings:
        own[recording.participant_id].append(recording)
    people = [Person(each.id, each.name, each.fields, own[each.id]) for each in study.people.all()]
    columns = sorted(study.people.columns(), key=lambda each: list(Scope).index(each.scope))
    return Snapshot(recordings, people, columns, study.conflicts.all(), study.outputs.all())
