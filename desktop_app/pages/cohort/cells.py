"""Where each kind of editable cell lives in the study. Workers import this, so it has no Qt."""

from typing import NamedTuple, Protocol

from engine.annotations.tiers import TURNS
from engine.errors import VoxlensError
from engine.progress import Progress
from engine.study.store.annotations import Layer
from engine.study.store.people import Column
from engine.study.store.study import Study

YES, NO = "yes", "no"
PROGRESS_EVERY = 500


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


class Values(NamedTuple):
    cell: Cell
    """It goes to a worker and back with them, since an `Owner` remembers whom it made."""
    texts: dict[int, str]


def swap(study: Study, values: Values, progress: Progress) -> Values:
    """Save all of them or none, and return those that they replaced."""
    cell, texts = values
    # All are read first: several recordings may share their participant's value.
    before = {row: old for row, text in texts.items() if (old := cell.get(study, row)) != text}
    with study.database.writing():
        for done, row in enumerate(before):
            if not done % PROGRESS_EVERY:
                progress("Saving the change", done, len(before))
            cell.put(study, row, texts[row])
    return Values(cell, before)
