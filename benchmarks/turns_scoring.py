"""Scoring turns against a reference, to the millisecond, with no collar and overlaps included."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Timed = Sequence[tuple[float, float, object]]
"""Start and end in seconds, and the speaker."""


class Errors(NamedTuple):
    """In seconds. Where two people speak at once, the time counts twice."""

    speech: float
    missed: float
    false_alarm: float
    confused: float

    @property
    def diarization_error(self) -> float:
        return (self.missed + self.false_alarm + self.confused) / self.speech

    @property
    def right(self) -> float:
        """The share of the speech that was both found and given to its speaker."""
        return 1 - (self.missed + self.confused) / self.speech


def score_turns(reference: Timed, found: Timed) -> Errors:
    length = round(1000 * max(end for _, end, _ in [*reference, *found]))
    truth, guess = _activity(reference, length), _activity(found, length)
    shared = truth @ guess.T
    talking, claimed = truth.sum(axis=0), guess.sum(axis=0)
    matched = shared[linear_sum_assignment(shared, maximize=True)].sum()
    milliseconds = [
        talking.sum(),
        (talking - claimed).clip(0).sum(),
        (claimed - talking).clip(0).sum(),
        np.minimum(talking, claimed).sum() - matched,
    ]
    return Errors(*(float(each) / 1000 for each in milliseconds))


def _activity(turns: Timed, length: int) -> NDArray[np.float64]:
    speakers = list(dict.fromkeys(speaker for _, _, speaker in turns))
    active = np.zeros((len(speakers), length))
    for start, end, speaker in turns:
        active[speakers.index(speaker), round(1000 * start) : round(1000 * end)] = 1
    return active
