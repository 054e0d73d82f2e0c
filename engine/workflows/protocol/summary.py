"""Whether a visit has all that it should, while the participant is still there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.phrases import counted, in_words
from engine.protocols.step import Condition, Step
from engine.study.store.attempts import Attempt
from engine.study.store.runs import Rating
from engine.study.store.study import Study
from engine.study.visit_baselines import mismatch
from engine.workflows.protocol.visit import Visit

NOT_TRAINED_ON = "Training leaves it out, unless it and the baseline are made to match."


class Status(StrEnum):
    GOOD = "usable"
    CAUTION = "usable, with cautions"
    UNUSABLE = "not usable"
    UNFILED = "not filed yet"
    SKIPPED = "skipped"
    NOT_DONE = "not done"


@dataclass(frozen=True)
class StepSummary:
    step: Step
    position: int
    status: Status
    reasons: tuple[str, ...]
    """Why it is not simply usable, the gravest first."""
    attempts: tuple[Attempt, ...]
    """Each has its own `facts.problems` and `facts.cautions`."""
    counting: Attempt | None
    ratings: dict[str, int]
    """Of the attempt that counts."""

    @property
    def usable(self) -> bool:
        return self.status in (Status.GOOD, Status.CAUTION)


@dataclass(frozen=True)
class VisitSummary:
    steps: tuple[StepSummary, ...]
    """In running order."""

    @property
    def complete(self) -> bool:
        return all(each.usable for each in self.steps)

    @property
    def baselines(self) -> list[Attempt]:
        """The takes that this visit's scores are relative to."""
        return [
            each.counting
            for each in self.steps
            if each.step.condition is Condition.BASELINE and each.usable
            if each.counting
        ]

    @property
    def headline(self) -> str:
        if self.complete:
            cautions = sum(each.status is Status.CAUTION for each in self.steps)
            return "Every step is usable" + (f", {cautions} with cautions." if cautions else ".")
        lacking = {
            status: [each.step.name for each in self.steps if each.status is status]
            for status in (Status.UNUSABLE, Status.UNFILED, Status.SKIPPED, Status.NOT_DONE)
        }
        usable = sum(each.usable for each in self.steps)
        return f"Usable: {usable} of {counted(len(self.steps), 'step')}." + "".join(
            f" {status.capitalize()}: {in_words(names, 4)}."
            for status, names in lacking.items()
            if names
        )


def summarise_visit(study: Study, visit: Visit) -> VisitSummary:
    """From what was measured as each take was filed, so it reads no audio."""
    # These first: a take that is filed meanwhile must be among one or the other.
    waiting = study.unfiled.all()
    attempts, ratings = study.attempts.of(visit.run.token), study.runs.ratings(visit.run)
    unfiled = {
        take.position
        for take in waiting
        if take.run == visit.run.token and all(take.token != each.token for each in attempts)
    }
    steps, skipped = [], study.runs.skips(visit.run)
    for position, step in enumerate(visit.steps, 1):
        own = tuple(each for each in attempts if each.step == step.name)
        counting = next((each for each in own if each.counts), None)
        given = ratings_of(counting, own, ratings) if counting else {}
        status, reasons = _judged(step, own, counting, given, attempts)
        if position in unfiled and status in (Status.NOT_DONE, Status.UNUSABLE):
            status, reasons = Status.UNFILED, ("Its take is on disk, and has yet to be checked.",)
        elif status is Status.NOT_DONE and step.name in skipped:
            status = Status.SKIPPED
        steps.append(StepSummary(step, position, status, reasons, own, counting, given))
    return VisitSummary(tuple(steps))


def ratings_of(
    attempt: Attempt, of_its_run: Sequence[Attempt], ratings: Sequence[Rating]
) -> dict[str, int]:
    """A rating belongs to the last attempt begun before it, and the latest rating stands."""
    rivals = (each for each in of_its_run if each.step == attempt.step)
    in_order = sorted(rivals, key=lambda each: each.facts.started)

    def owner(rating: Rating) -> Attempt:
        return [in_order[0], *(each for each in in_order if each.facts.started <= rating.given)][-1]

    return {r.scale: r.value for r in ratings if r.step == attempt.step and owner(r) == attempt}


def _judged(
    step: Step,
    attempts: Sequence[Attempt],
    counting: Attempt | None,
    ratings: dict[str, int],
    of_the_visit: Sequence[Attempt],
) -> tuple[Status, tuple[str, ...]]:
    if not attempts:
        return Status.NOT_DONE, ()
    if counting is None:
        return Status.UNUSABLE, ("The take that counted was removed. Choose another, or retake.",)
    unrated = tuple(f"It has no {name} rating." for name in step.ratings if name not in ratings)
    cautions = counting.facts.cautions + tuple(_among_others(counting, of_the_visit)) + unrated
    if not counting.usable:
        return Status.UNUSABLE, counting.facts.problems + cautions
    return Status.CAUTION if cautions else Status.GOOD, cautions


def _among_others(attempt: Attempt, of_the_visit: Sequence[Attempt]) -> Iterator[str]:
    """Faults that no take shows by itself."""
    own = attempt.facts
    if own.condition == Condition.BASELINE and any(
        each.facts.condition == Condition.LOAD and each.facts.started < own.started
        for each in of_the_visit
    ):
        yield "It was recorded after a load task, so the voice may not have been calm."
    if why := mismatch(attempt, of_the_visit):
        yield why
        if own.task:
            yield NOT_TRAINED_ON
