"""Telling the interviewer from the participant: theirs is the voice that other interviews share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from engine.segmentation.turn_choice import clearest_attribution
from engine.segmentation.turn_taking import Attribution, attribute
from engine.segmentation.turns import Turn, turns_of
from engine.segmentation.voice_cues import VoiceCues
from engine.segmentation.voice_groups import Rows, centres_of

Prints = NDArray[np.float64]
"""(2, width): a unit vector for each of an interview's voices."""

_FEWEST_NEIGHBOURS, _SHARE_OF_NEIGHBOURS = 4, 0.1
# docs/methods/annotation.md says how often these are met, and how often wrongly.
_LEAST_LIKENESS, _LEAST_LEAD = 0.6, 0.25
_PARTICIPANT, _INTERVIEWER = range(2)


@dataclass(frozen=True)
class Interview:
    """Shared out between two voices, by its own sound alone."""

    cues: VoiceCues
    found: Attribution
    clips: Rows
    """Their embeddings, less what all voices have in common."""

    @property
    def prints(self) -> Prints:
        prints: Prints = normalize(centres_of(self.clips, self.found.shares))
        return prints


class Roles(NamedTuple):
    participant: list[Turn]
    interviewer: list[Turn]
    recognised: bool
    """If not, the roles are only the better guess."""


def two_voices(cues: VoiceCues, usual_voice: NDArray[np.float64]) -> Interview | None:
    """None where there is too little speech to divide."""
    with threadpool_limits(1):
        found = clearest_attribution(cues, 2, 0)
    if len(set(found.chances.argmax(axis=1))) < 2:
        return None
    return Interview(cues, found, (cues.embeddings - usual_voice).astype(np.float32))


def roles_in(interview: Interview, others: Sequence[Prints]) -> Roles:
    """`others` are of other participants' interviews, by any of a few interviewers."""
    found = interview.found
    if not others:
        talkative_first = np.argsort(-found.chances.sum(axis=0))
        return _roles(interview.cues, _in_order(found, talkative_first), False)
    echoes = np.array([_echo(own, np.array(others)) for own in interview.prints])
    likeness = (echoes * interview.prints).sum(axis=1)
    order = np.argsort(likeness)
    found, (lesser, greater) = _in_order(found, order), likeness[order]
    recognised = greater >= _LEAST_LIKENESS and greater - lesser >= _LEAST_LEAD
    if recognised:
        # Speech is the participant's only if both ways agree: a leak costs more than a loss.
        guided = _guided_by(echoes[order[_INTERVIEWER]], interview)
        doubted = guided.chances[:, [_PARTICIPANT]] < found.chances[:, [_PARTICIPANT]]
        agreed = np.where(doubted, guided.chances, found.chances)
        if recognised := (agreed.argmax(axis=1) == _PARTICIPANT).any():
            found = replace(found, chances=agreed)
    return _roles(interview.cues, found, bool(recognised))


def _echo(voice: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of the voices most like it, at most one from each other interview."""
    closest = others[np.arange(len(others)), (others @ voice).argmax(axis=1)]
    count = max(_FEWEST_NEIGHBOURS, round(_SHARE_OF_NEIGHBOURS * len(others)))
    echo: NDArray[np.float64] = closest[np.argsort(closest @ voice)[-count:]].mean(axis=0)
    return echo


def _guided_by(interviewer: NDArray[np.float64], interview: Interview) -> Attribution:
    """Starting from how much each clip sounds like the interviewer as heard elsewhere."""
    likeness = (normalize(interview.clips) @ interviewer)[:, None]
    seconds = interview.cues.grid.clip_seconds()
    with threadpool_limits(1):
        halves = KMeans(2, init=[[likeness.min()], [likeness.max()]], n_init=1)
        groups = halves.fit_predict(likeness, sample_weight=seconds)
        return attribute(interview.cues, np.eye(2)[groups] * seconds[:, None])


def _in_order(found: Attribution, order: NDArray[np.intp]) -> Attribution:
    return Attribution(found.chances[:, order], found.evidence[:, order], found.shares[:, order])


def _roles(cues: VoiceCues, found: Attribution, recognised: bool) -> Roles:
    turns, opens = turns_of(cues, found), found.chances[0].argmax() == _PARTICIPANT
    own = [turn for turn in turns if (turn.speaker == 0) == opens]
    return Roles(own, [turn for turn in turns if (turn.speaker == 0) != opens], recognised)
