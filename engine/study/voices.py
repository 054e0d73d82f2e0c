"""Whose speech is analysed, where a recording has several people's."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.annotations.suggestions import clear_of
from engine.annotations.tiers import SECOND, Segment
from engine.text import folded

PARTICIPANT, INTERVIEWER = "participant", "interviewer"
"""The labels that removing the interviewer gives to turns."""
NO_VOICE = "Several people speak in it. Mark which one is the participant."


@dataclass(frozen=True)
class Voices:
    """A recording's turns, and the label that is marked as the participant's."""

    turns: Sequence[Segment]
    marked: str

    @property
    def labels(self) -> set[str]:
        return {folded(turn.label) for turn in self.turns} - {""}

    @property
    def alone(self) -> bool:
        """Nobody else speaks, so the whole recording is analysed."""
        labels = self.labels
        return not labels or (len(labels) == 1 and folded(self.marked) in {*labels, ""})

    @property
    def undecided(self) -> bool:
        return not self.alone and folded(self.marked) not in self.labels

    @property
    def drafted(self) -> bool:
        """Whether the machine found any turn that no person has accepted."""
        return any(turn.machine for turn in self.turns)

    def split(self) -> tuple[list[Segment], list[Segment]]:
        """Where the participant alone speaks, and everyone else's turns."""
        own = [turn for turn in self.turns if folded(turn.label) == folded(self.marked)]
        others = [turn for turn in self.turns if folded(turn.label) != folded(self.marked)]
        return list(clear_of(own, others)), others

    def within(self) -> tuple[tuple[float, float], ...] | None:
        """The seconds that are analysed; None where that is all of the speech, or undecided."""
        if self.alone or self.undecided:
            return None
        return tuple((each.start / SECOND, each.end / SECOND) for each in self.split()[0])
