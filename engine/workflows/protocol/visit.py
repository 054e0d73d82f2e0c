"""Running a protocol with one participant. All of it is quick, and light enough for the window."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import count

from engine.audio.take import Take
from engine.errors import VoxlensError
from engine.protocols.loading import parse_protocol
from engine.protocols.order import next_order
from engine.protocols.prompts import Prompt, prompts_of
from engine.protocols.protocol import Protocol
from engine.protocols.step import Kind, Step
from engine.study.store.attempts import Attempt, Facts
from engine.study.store.people import Scope
from engine.study.store.protocol_tiers import CONDITION_TIER, POSITION, STEP_TIER, TASK
from engine.study.store.runs import GivenConsent, Rating, Run
from engine.study.store.study import Study
from engine.text import folded

_parsed = lru_cache(maxsize=8)(parse_protocol)
# A timer that is read on the window's clock can stop a moment early.
_TIMER_SLACK_S = 1.0


@dataclass(frozen=True)
class Visit:
    """A sitting to which the participant has consented."""

    run: Run
    """Who, which visit, and their consent."""
    protocol: Protocol
    """As it was when the visit began."""

    @property
    def steps(self) -> tuple[Step, ...]:
        """In this visit's running order."""
        return tuple(map(self.protocol.step, self.run.steps))

    def position(self, step: Step) -> int:
        """From 1."""
        return self.run.steps.index(step.name) + 1

    def prompts(self, step: Step) -> list[Prompt]:
        return prompts_of(self.protocol, step, self.run.token)


def plan_order(study: Study, protocol: Protocol) -> tuple[Step, ...]:
    """The running order that the next visit will get. It changes nothing."""
    return next_order(protocol, (run.steps for run in study.runs.all()))


def begin_visit(
    study: Study, protocol: Protocol, participant: str, visit: str = "", *, consent_by: str
) -> Visit:
    """Record that the participant has just agreed to `protocol.consent`, and fix their order.

    `consent_by` is whoever took the consent. The participant and the visit are added if new.
    """
    if not folded(consent_by):
        raise VoxlensError("Consent needs the name of the person who took it. Enter yours.")
    with study.database.writing():
        if find_visit(study, participant, visit):
            raise VoxlensError(
                f"{participant} has begun this visit already. Continue it, or give the new visit "
                f"a name of its own, such as {free_visit_name(study, participant)!r}."
            )
        _make_room_for_labels(study)
        person = study.people.add(participant)
        wording = f"{protocol.consent.text}\n\n{protocol.consent.agree}"
        run = Run(
            secrets.token_hex(16),
            person,
            participant,
            visit,
            protocol.name,
            tuple(step.name for step in plan_order(study, protocol)),
            GivenConsent(wording, datetime.now(UTC), consent_by.strip()),
        )
        number = study.people.add_visit(person, visit)
        return visit_of(study, study.runs.add(run, number, protocol.source))


def find_visit(study: Study, participant: str, visit: str = "") -> Visit | None:
    """One that was begun before, to go on with. `study.runs.all()` lists them all."""
    for run in study.runs.all():
        if (folded(run.participant), folded(run.visit)) == (folded(participant), folded(visit)):
            return visit_of(study, run)
    return None


def visit_of(study: Study, run: Run) -> Visit:
    return Visit(run, _parsed(study.runs.source(run), f"{study.folder}, protocol {run.protocol!r}"))


def free_visit_name(study: Study, participant: str) -> str:
    """A name that none of their visits has: 1, then 2, and so on."""
    person = study.people.find(participant)
    taken = [*map(folded, study.people.visits(person))] if person else []
    return next(str(number) for number in count(len(taken) + 1) if str(number) not in taken)


def new_take(study: Study, visit: Visit, step: Step, rate: int) -> Take:
    """Inside the study. Record `step.frames(rate)`, close it, and give its path to `file_take`."""
    if not step.recorded:
        raise VoxlensError(f"The step {step.name!r} is not recorded.")
    # Writing proves that the consent is still there, and that the take could be filed.
    with study.database.writing():
        study.runs.get(visit.run.token)
    path = study.unfiled.place(visit.run.token, visit.position(step))
    return Take(path.parent, rate, path.stem, {"protocol": visit.protocol.name, "step": step.name})


def file_timed_step(
    study: Study,
    visit: Visit,
    step: Step,
    started: datetime,
    seconds: float,
    markers: Sequence[tuple[float, str]] = (),
) -> Attempt:
    """Note when exercise or rest took place. `markers` are in seconds from `started`."""
    if step.recorded:
        raise VoxlensError(f"The step {step.name!r} needs a take.")
    stopped = f"It was stopped after {seconds:.0f} of {step.seconds:g} s."
    facts = Facts(
        step.task,
        str(step.condition),
        started.astimezone(UTC),
        seconds,
        markers=tuple(markers),
        cautions=(stopped,) if seconds < step.seconds - _TIMER_SLACK_S else (),
    )
    token = secrets.token_hex(16)
    with study.database.writing():
        study.attempts.add(token, visit.run.token, step.name, None, facts)
        return study.attempts.offer(token)


def file_ratings(study: Study, visit: Visit, step: Step, values: Mapping[str, int]) -> None:
    """By scale. They belong to the step's latest attempt, even if that is not yet filed.

    They may come one at a time. For a step of ratings alone, its first scale begins an attempt.
    """
    for name, value in values.items():
        if name not in step.ratings:
            raise VoxlensError(f"The step {step.name!r} does not ask for a rating of {name!r}.")
        scale = visit.protocol.scales[name]
        if value not in range(scale.lowest, scale.highest + 1):
            raise VoxlensError(
                f"A rating of {name} is a whole number from {scale.lowest} to {scale.highest}, "
                f"not {value!r}."
            )
    if not values:
        return
    now = datetime.now(UTC)
    with study.database.writing():
        goes_on = step.ratings[0] not in values and study.attempts.of(visit.run.token, step.name)
        if step.kind is Kind.RATING and not goes_on:
            file_timed_step(study, visit, step, now, 0)
        study.runs.add_ratings(
            visit.run, [Rating(step.name, name, now, int(value)) for name, value in values.items()]
        )


def skip_step(study: Study, visit: Visit, step: Step) -> None:
    """The visit goes on without it. It can still be done later."""
    study.runs.add_skips(visit.run, [step.name])


def choose_attempt(study: Study, attempt: Attempt) -> None:
    """Make it the one that counts for its step. The others are kept, as superseded."""
    study.attempts.choose(attempt.token)


def _make_room_for_labels(study: Study) -> None:
    """Any clash with the study's own names shows now, and not once a take is waiting."""
    for tier in (STEP_TIER, CONDITION_TIER):
        study.tiers.add(tier)
    for name in (TASK, POSITION):
        if (column := study.people.add_column(name, Scope.RECORDING)).scope is not Scope.RECORDING:
            raise VoxlensError(
                f"{study.folder}: The column {column.name!r} describes a {column.scope}, and a "
                "protocol needs that name for its recordings. Remove it, or use a new study."
            )
