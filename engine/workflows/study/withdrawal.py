"""Removing a participant from a study, with all that came from their voice."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import VoxlensError
from engine.study.store.study import Study


@dataclass(frozen=True)
class Withdrawal:
    participant: str
    recordings: int
    """With any takes that are not yet filed."""
    originals: tuple[Path, ...]
    """Files outside the study, which Voxlens never touches. They are the lab's to delete."""
    models: tuple[str, ...]
    """Trained on them, and so to be trained again."""
    results: tuple[str, ...]
    """Whose reports and predictions go."""
    shared: tuple[str, ...]
    """Recordings whose audio stays, since it is also another participant's."""


def preview_withdrawal(study: Study, participant: str) -> Withdrawal:
    person = _find(study, participant)
    everyone = study.recordings.all()
    own = [each for each in everyone if each.participant_id == person]
    others = {each.checksum for each in everyone if each.participant_id != person}
    outside = [path for each in own for path in study.recordings.originals(each)]
    runs = {run.token for run in study.runs.all() if run.participant_id == person}
    outputs = study.outputs.involving(person)
    return Withdrawal(
        participant,
        len(own) + sum(take.run in runs for take in study.unfiled.all()),
        tuple(map(Path, dict.fromkeys(outside))),
        tuple(output.name for output in outputs if output.kind == "model"),
        tuple(output.name for output in outputs if output.kind == "result"),
        tuple(each.name for each in own if each.checksum in others),
    )


def withdraw(study: Study, participant: str) -> Withdrawal:
    """There is no undoing it. If it is interrupted, the next opening of the study finishes it."""
    with study.database.writing():
        withdrawal, person = preview_withdrawal(study, participant), _find(study, participant)
        own = [each for each in study.recordings.all() if each.participant_id == person]
        study.outputs.outdate(output.id for output in study.outputs.involving(person))
        study.recordings.discard(each.id for each in own)
        study.unfiled.discard(person)
        study.people.remove(person)
        study.withdrawn.add(participant)
    study.finish_interrupted_work()
    return withdrawal


def _find(study: Study, participant: str) -> int:
    if (person := study.people.find(participant)) is None:
        raise VoxlensError(
            f"{study.folder}: There is no participant called {participant!r}. Check the id."
        )
    return person
