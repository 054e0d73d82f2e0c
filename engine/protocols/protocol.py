"""What a protocol file holds."""

from collections import Counter
from typing import Annotated, Self

from pydantic import Field, PrivateAttr, StringConstraints, model_validator

from engine.errors import VoxlensError
from engine.limits import MOST_PROTOCOL_STEPS
from engine.protocols.step import ONE_OR_MORE, Condition, Key, Kind, Name, Part, Step, Text
from engine.text import folded

PROTOCOL_FORMAT = 1
_MOST_SCALE_POINTS = 101
_SPOKEN = ("kind", "seconds", "prompts", "pace", "start", "subtract")

Ink = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]


class Consent(Part):
    title: Text
    text: Text
    agree: Text
    """The words with which the participant agrees."""


class Texts(Part):
    """What the participant sees outside the steps. With these, none of it is in the code."""

    welcome: Text
    waiting: Text
    """Between steps."""
    get_ready: Text
    quiet: Text
    """During the silent part of a microphone check."""
    confirm: Text
    """On the button that hands in a rating."""
    finished: Text


class Scale(Part):
    question: Text
    lowest: int = 0
    highest: int = 10
    low_label: Text
    high_label: Text

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if not 0 < self.highest - self.lowest < _MOST_SCALE_POINTS:
            raise ValueError(f"highest must be 1 to {_MOST_SCALE_POINTS - 1} above lowest")
        return self


class Colour(Part):
    word: Name
    ink: Ink


class Stroop(Part):
    background: Ink = "#000000"
    """Behind the words in a light theme and a dark one alike, so that the inks stay distinct."""
    colours: Annotated[tuple[Colour, ...], Field(max_length=12)] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        words = {folded(colour.word) for colour in self.colours}
        inks = {colour.ink.lower() for colour in self.colours} - {self.background.lower()}
        if not len(words) == len(inks) == len(self.colours):
            raise ValueError(
                "each colour needs its own word, and its own ink unlike the background"
            )
        return self


class Counterbalance(Part):
    twins: bool = True
    """Whether load comes first for half of the participants."""
    tasks: Annotated[tuple[Key, ...], ONE_OR_MORE] = ()
    """The tasks that change places with each other."""


class Protocol(Part):
    format: Annotated[int, Field(ge=1, le=PROTOCOL_FORMAT)]
    name: Name
    description: str = ""
    language: Name = "en"
    consent: Consent
    texts: Texts
    scales: dict[Key, Scale] = Field(default_factory=dict)
    stroop: Stroop = Stroop()
    counterbalance: Counterbalance = Counterbalance()
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=MOST_PROTOCOL_STEPS)]
    """In the file's order. A visit has its own."""
    _source: str = PrivateAttr("")

    @property
    def source(self) -> str:
        """The file's text, which a study keeps with each visit."""
        return self._source

    @property
    def seconds(self) -> float:
        """Without instructions and ratings."""
        return sum(step.seconds for step in self.steps)

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(step.task for step in self.steps if step.task))

    def step(self, name: str) -> Step:
        for step in self.steps:
            if step.name == name:
                return step
        raise VoxlensError(f"The protocol {self.name!r} has no step called {name!r}.")

    def twin(self, task: str, condition: Condition) -> list[Step]:
        """One side of a task: its recorded step, and any exercise or rest that goes with it."""
        return [step for step in self.steps if (step.task, step.condition) == (task, condition)]

    @model_validator(mode="after")
    def _refers_to_what_is_there(self) -> Self:
        [(name, count)] = Counter(folded(step.name) for step in self.steps).most_common(1)
        if count > 1:
            raise ValueError(f"{count} steps are called {name!r}, and each needs its own name")
        for step in self.steps:
            if unknown := [scale for scale in step.ratings if scale not in self.scales]:
                raise ValueError(f"the step {step.name!r} needs a [scales.{unknown[0]}] table")
            if step.kind is Kind.STROOP and len(self.stroop.colours) < 3:
                raise ValueError(f"the step {step.name!r} needs three or more colours in [stroop]")
        moving = self.counterbalance.tasks
        if len(set(moving) & set(self.tasks)) < len(moving):
            raise ValueError(
                "[counterbalance] tasks may name each of these once: "
                f"{', '.join(self.tasks) or 'none'}"
            )
        return self

    @model_validator(mode="after")
    def _twins_say_the_same(self) -> Self:
        for task in self.tasks:
            load, easy = (self.twin(task, side) for side in (Condition.LOAD, Condition.EASY))
            first = min(self.steps.index(step) for step in load + easy)
            if list(self.steps[first : first + len(load + easy)]) not in (load + easy, easy + load):
                raise ValueError(
                    f"the steps of the task {task!r} must stand together, one twin after the other"
                )
            spoken = [[step for step in side if step.recorded] for side in (load, easy)]
            if [len(side) for side in spoken] != [1, 1]:
                raise ValueError(
                    f'the task {task!r} needs one recorded "load" step and one "easy" twin'
                )
            [hard], [plain] = spoken
            if unlike := [name for name in _SPOKEN if getattr(hard, name) != getattr(plain, name)]:
                raise ValueError(
                    f"the twins of {task!r} need the same {' and '.join(unlike)}, or a model "
                    "would learn the words and their timing"
                )
        return self
