"""One step of a protocol."""

import re
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from engine.limits import LONGEST_STEP_S
from engine.text import folded

_SHORTEST_PROMPT_S = 0.5


def _folded(value: Any) -> Any:
    return folded(value) if isinstance(value, str) else value


def _as_kind(value: Any) -> Any:
    return re.sub("[ -]", "_", folded(value)) if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


ONE_OR_MORE = BeforeValidator(_as_list)
"""A list of one may go without its brackets."""
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Key = Annotated[Name, BeforeValidator(_folded)]
"""A name by which one part of the file refers to another, in any letter case."""


class Part(BaseModel):
    """A misspelt key is an error, not a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Kind(StrEnum):
    MICROPHONE_CHECK = "microphone_check"
    READING = "reading"
    FREE_SPEECH = "free_speech"
    STROOP = "stroop"
    SUBTRACTION = "subtraction"
    EXERCISE = "exercise"
    REST = "rest"
    RATING = "rating"


class Condition(StrEnum):
    NONE = ""
    BASELINE = "baseline"
    EASY = "easy"
    LOAD = "load"


_NEEDED = {
    Kind.MICROPHONE_CHECK: {"seconds", "prompts", "quiet_seconds"},
    Kind.READING: {"seconds", "prompts"},
    Kind.FREE_SPEECH: {"seconds", "prompts"},
    Kind.STROOP: {"seconds", "pace", "task"},
    Kind.SUBTRACTION: {"seconds", "pace", "task", "start", "subtract"},
    Kind.EXERCISE: {"seconds", "prompts", "safety"},
    Kind.REST: {"seconds", "prompts"},
    Kind.RATING: {"ratings"},
}
_OF_SOME_KINDS = {"seconds", "prompts", "quiet_seconds", "pace", "start", "subtract"}


class Step(Part):
    name: Name
    """Its label in the study."""
    kind: Annotated[Kind, BeforeValidator(_as_kind)]
    title: Text
    instructions: Text
    """For the participant, before the step starts."""
    note: str = ""
    """For the assistant alone."""
    safety: str = ""
    """For both to read before the step starts."""
    seconds: Annotated[float, Field(ge=0, le=LONGEST_STEP_S)] = 0
    task: Annotated[str, StringConstraints(max_length=60), BeforeValidator(_folded)] = ""
    """The name that it shares with its twin."""
    condition: Annotated[Condition, BeforeValidator(_folded)] = Condition.NONE
    prompts: Annotated[tuple[Text, ...], Field(max_length=1000), ONE_OR_MORE] = ()
    """Shown one after another, each for an equal share of the time."""
    quiet_seconds: Annotated[float, Field(ge=0)] = 0
    """The silence with which a microphone check begins."""
    pace: Annotated[float, Field(ge=0)] = 0
    """Seconds for each Stroop word or each subtraction."""
    start: Annotated[int, Field(ge=0, le=10**6)] = 0
    subtract: Annotated[int, Field(ge=0)] = 0
    ratings: Annotated[tuple[Key, ...], ONE_OR_MORE] = ()
    """The scales, of `Protocol.scales`, that are asked once the step is over."""

    @property
    def recorded(self) -> bool:
        """Otherwise it is only timed, or has nothing but ratings."""
        return self.kind not in (Kind.EXERCISE, Kind.REST, Kind.RATING)

    @property
    def trials(self) -> int:
        """How many paced prompts fit."""
        return int(round(self.seconds / self.pace, 6)) if self.pace else 0

    def frames(self, rate: int) -> int:
        """The length of a whole take."""
        return round(self.seconds * rate)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        needed = _NEEDED[self.kind]
        if missing := sorted(name for name in needed if not getattr(self, name)):
            raise ValueError(f"a step of kind {self.kind} needs {' and '.join(missing)}")
        if unused := sorted(name for name in _OF_SOME_KINDS - needed if getattr(self, name)):
            raise ValueError(f"a step of kind {self.kind} has no use for {' or '.join(unused)}")
        if len(set(self.ratings)) < len(self.ratings):
            raise ValueError("ratings may name each scale once")
        if bool(self.task) != (self.condition in (Condition.EASY, Condition.LOAD)):
            raise ValueError('task goes together with a condition of "load" or "easy"')
        if self.condition is Condition.BASELINE and self.kind not in (
            Kind.READING,
            Kind.FREE_SPEECH,
        ):
            raise ValueError("a baseline must be of kind reading or free_speech")
        if folded(self.name) == Condition.BASELINE and self.condition is not Condition.BASELINE:
            raise ValueError('only a step with condition = "baseline" may have that name')
        return self

    @model_validator(mode="after")
    def _has_time_for_its_prompts(self) -> Self:
        if self.pace and not _SHORTEST_PROMPT_S <= self.pace <= self.seconds:
            raise ValueError(f"pace must lie between {_SHORTEST_PROMPT_S} and the step's seconds")
        if self.seconds - self.quiet_seconds < _SHORTEST_PROMPT_S * len(self.prompts):
            raise ValueError(f"seconds must leave each prompt at least {_SHORTEST_PROMPT_S} s")
        if self.start < self.subtract * self.trials:
            raise ValueError(
                f"the answers would fall below zero, so start at {self.subtract * self.trials} "
                "or more"
            )
        return self
