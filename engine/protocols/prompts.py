"""What the participant sees during a step, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from engine.protocols.protocol import Colour, Protocol
from engine.protocols.step import Condition, Kind, Step


@dataclass(frozen=True)
class Prompt:
    start: float
    end: float
    """Seconds from the step's first sample."""
    text: str
    ink: str = ""
    """A Stroop word's colour as #rrggbb, to be drawn on `Protocol.stroop.background`."""
    answer: str = ""
    """What should be said, for the assistant alone. Twins have the same answers."""
    pressed: bool = False
    """The participant should see this prompt's time running out."""


def prompts_of(protocol: Protocol, step: Step, seed: str) -> list[Prompt]:
    """Back to back, from 0 to the step's end. With one `seed`, twins get the same answers."""
    if step.kind is Kind.STROOP:
        shown = list(_stroop(protocol.stroop.colours, step, Random(f"{seed} {step.task}")))
    elif step.kind is Kind.SUBTRACTION:
        shown = list(_subtractions(step))
    else:
        shown = [(text, "", "") for text in step.prompts]
    each = step.pace or (step.seconds - step.quiet_seconds) / max(1, len(shown))
    edges = [step.quiet_seconds + number * each for number in range(len(shown))] + [step.seconds]
    pressed = step.kind is Kind.SUBTRACTION and step.condition is Condition.LOAD
    quiet = [Prompt(0, step.quiet_seconds, protocol.texts.quiet)] if step.quiet_seconds else []
    return quiet + [
        Prompt(edges[number], edges[number + 1], text, ink, answer, pressed)
        for number, (text, ink, answer) in enumerate(shown)
    ]


def prompt_at(prompts: Sequence[Prompt], seconds: float) -> Prompt | None:
    return next((prompt for prompt in prompts if prompt.start <= seconds < prompt.end), None)


def _stroop(colours: Sequence[Colour], step: Step, draw: Random) -> Iterator[tuple[str, str, str]]:
    """Every ink comes once a round and never twice running, so each prompt is visibly new."""
    inks: list[Colour] = []
    while len(inks) < step.trials:
        # Of `Random`'s methods, only `random` promises the same numbers in every Python.
        shuffled = sorted(colours, key=lambda _: draw.random())
        inks += shuffled[::-1] if inks[-1:] == shuffled[:1] else shuffled
    for ink in inks[: step.trials]:
        other = min(
            (colour for colour in colours if colour is not ink), key=lambda _: draw.random()
        )
        yield (other if step.condition is Condition.LOAD else ink).word, ink.ink, ink.word


def _subtractions(step: Step) -> Iterator[tuple[str, str, str]]:
    """Each sum starts from the right number, so that one slip does not change all later words."""
    for trial in range(step.trials):
        number = step.start - trial * step.subtract
        answer = str(number - step.subtract)
        yield (
            f"{number} − {step.subtract}" if step.condition is Condition.LOAD else answer,
            "",
            answer,
        )
