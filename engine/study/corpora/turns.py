"""A recording's turns, made safe to analyse."""

from collections.abc import Sequence
from dataclasses import replace

from engine.annotations.tiers import SECOND, Segment

PARTICIPANT, OTHER = "PAR", "other"
"""The first is what CHAT transcripts call the participant."""
_ROUNDING = SECOND


def fitted(segments: Sequence[Segment], duration: int) -> tuple[list[Segment], int]:
    """The segments within the recording, and how many had times that cannot be right."""
    cut = [replace(s, start=max(0, s.start), end=min(s.end, duration)) for s in segments]
    odd = sum(s.end < s.start or s.end > duration + _ROUNDING for s in segments)
    return sorted(each for each in cut if each.start < each.end), odd


def with_the_rest(turns: Sequence[Segment], duration: int) -> list[Segment]:
    """A tier with one voice means that nobody else speaks, so the gaps need a voice too."""
    if any(turn.label != PARTICIPANT for turn in turns):
        return list(turns)
    gaps, reached = [], 0
    for turn in [*sorted(turns), Segment(duration, duration)]:
        if turn.start > reached:
            gaps.append(Segment(reached, turn.start, OTHER))
        reached = max(reached, turn.end)
    return sorted([*turns, *gaps])


def unknown_turns(duration: int) -> list[Segment]:
    """Keeps a recording out of analyses. As a suggestion, it gives way to any turns found later."""
    return [Segment(0, duration, OTHER, machine=True, confidence=0.0)]
