"""How a step's state is shown: always in words, with an icon and a colour beside them."""

from typing import NamedTuple

from desktop_app.pages.protocol.progress import VisitProgress
from engine.protocols.step import Step
from engine.workflows.protocol.summary import Status

_LOOKS = {
    Status.GOOD: ("check-circle", "green"),
    Status.CAUTION: ("alert", "orange"),
    Status.UNUSABLE: ("close-circle", "danger"),
    Status.UNFILED: ("alert-circle-outline", "danger"),
    Status.SKIPPED: ("debug-step-over", "muted"),
    Status.NOT_DONE: ("circle-outline", "muted"),
}


class Standing(NamedTuple):
    words: str
    icon: str
    colour: str
    reasons: tuple[str, ...] = ()


UNDER_WAY = Standing("Under way", "record-circle", "danger")
BEING_RATED = Standing("Being rated", "timer-sand", "accent")


def standing_of(progress: VisitProgress, step: Step) -> Standing:
    if step in progress.being_checked:
        return Standing("Being checked…", "timer-sand", "accent")
    summary = progress.of(step)
    done = summary.status is Status.GOOD and not step.recorded
    words = "Done" if done else summary.status.capitalize()
    return Standing(words, *_LOOKS[summary.status], summary.reasons)


def name_of(step: Step) -> str:
    return step.name[0].upper() + step.name[1:]
