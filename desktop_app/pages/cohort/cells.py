"""Where each kind of editable cell lives in the study, and changing many at once with undo."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from desktop_app.state.open_study import OpenStudy
from engine.annotations.tiers import TURNS
from engine.errors import VoxlensError
from engine.study.store.annotations import Layer
from engine.study.store.people import Column
from engine.study.store.study import Study

YES, NO = "yes", "no"


class Cell(Protocol):
    """`row` is the id of the recording or participant that the cell's row shows."""

    def get(self, study: Study, row: int) -> str: ...

    def put(self, study: Study, row: int, text: str) -> None: ...

    def options(self, study: Study, row: int) -> list[str] | None:
        """None where anything can be typed."""
        return None


class RecordingValue(Cell):
    def __init__(self, column: Column) -> None:
        self._column = column

    def get(self, study: Study, row: int) -> str:
        return study.people.field(self._column, self._owner(study, row))

    def put(self, study: Study, row: int, text: str) -> None:
        study.people.set_field(self._column, self._owner(study, row), text)

    def _owner(self, study: Study, row: int) -> int:
        return study.recordings.get(row).owner(self._column.scope)


class ParticipantValue(RecordingValue):
    def _owner(self, study: Study, row: int) -> int:
        return row


class ParticipantName(Cell):
    def get(self, study: Study, row: int) -> str:
        for person in study.people.all():
            if person.id == row:
                return person.name
        raise VoxlensError("That participant is no longer in the study.")

    def put(self, study: Study, row: int, text: str) -> None:
        study.people.rename(row, text)


class Owner(Cell):
    """Whose recording it is."""

    def __init__(self) -> None:
        self._made: set[int] = set()

    def get(self, study: Study, row: int) -> str:
        return study.recordings.get(row).participant

    def put(self, study: Study, row: int, text: str) -> None:
        before, new = study.recordings.get(row), study.people.find(text) is None
        study.recordings.move(row, text, before.visit)
        if new:
            self._made.add(study.recordings.get(row).participant_id)
        # Undoing a mistyped id must not leave that id behind as an empty participant.
        if before.participant_id in self._made and not study.people.has_data(before.participant_id):
            study.people.discard_empty(before.participant_id)


class Visit(Cell):
    def get(self, study: Study, row: int) -> str:
        return study.recordings.get(row).visit

    def put(self, study: Study, row: int, text: str) -> None:
        study.recordings.move(row, study.recordings.get(row).participant, text)


class Baseline(Cell):
    def get(self, study: Study, row: int) -> str:
        return YES if study.recordings.get(row).baseline else NO

    def put(self, study: Study, row: int, text: str) -> None:
        study.recordings.set_baseline(row, text == YES)

    def options(self, study: Study, row: int) -> list[str]:
        return [NO, YES]


class Voice(Cell):
    def get(self, study: Study, row: int) -> str:
        return study.recordings.get(row).voice

    def put(self, study: Study, row: int, text: str) -> None:
        study.recordings.set_voice(row, text)

    def options(self, study: Study, row: int) -> list[str]:
        turns = study.annotations.segments(Layer(row, TURNS))
        return sorted({"", self.get(study, row), *(turn.label for turn in turns)})


def set_cells(open_study: OpenStudy, name: str, cell: Cell, rows: Sequence[int], text: str) -> bool:
    """One step in the history, saved whole or not at all. Whether anything changed."""
    study = open_study.study
    assert study
    before: dict[int, str] = {}

    def read() -> None:
        before.update((row, old) for row in rows if (old := cell.get(study, row)) != text)

    def write(values: Iterable[tuple[int, str]]) -> None:
        with study.database.writing():
            for row, value in values:
                cell.put(study, row, value)
        open_study.cohort_changed.emit()

    if not (open_study.attempt(read) and before):
        return False
    return open_study.change(
        f"change of {name}".replace("&", "&&"),
        lambda: write((row, text) for row in before),
        lambda: write(before.items()),
    )
