"""How the raters differ on each unit, and whether the final tier has settled it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from statistics import median
from typing import TypeVar

from engine.annotations.matching import (
    NOT_MARKED,
    Rules,
    Unit,
    distance,
    neighbours,
    overlap,
    same_event,
)
from engine.annotations.tiers import Segment

Span = TypeVar("Span", Segment, Unit)
Outcome = tuple[Segment, ...]
"""What a decision puts in the final tier. Empty for nothing."""


class Difference(StrEnum):
    NONE = "Agreed"
    LABEL = "Labels"
    BOUNDARY = "Boundaries"
    DIVISION = "Divided differently"
    MISSED = "Not marked by all"
    SINGLE = "One rating only"


class Batch(StrEnum):
    """The ways to settle many units at once."""

    AGREED = "agreed"
    MAJORITY = "majority"
    SINGLE = "single"


@dataclass(frozen=True, slots=True)
class Case:
    recording: int
    unit: Unit
    difference: Difference
    majority: Outcome | None
    """What over half of the ratings say, if anything."""
    final: tuple[Segment, ...]
    """The segments of the final tier that settle it."""
    rejected: bool
    """It was settled as nothing."""
    placeholders: tuple[Segment, ...]
    """Suggestions and unlabelled segments for it in the final tier, which a decision replaces."""
    crowded: bool
    """Part of it has a final label that is no version of it, so a person has to look."""

    @property
    def settled(self) -> bool:
        return bool(self.final) or self.rejected

    @property
    def disputed(self) -> bool:
        return self.difference not in (Difference.NONE, Difference.SINGLE)

    def belongs_to(self, batch: Batch) -> bool:
        if self.settled or self.crowded or self.majority is None:
            return False
        if batch is Batch.AGREED:
            return self.difference is Difference.NONE
        return (self.difference is Difference.SINGLE) == (batch is Batch.SINGLE)


def cases_of(
    recording: int,
    units: Sequence[Unit],
    final: Sequence[Segment],
    rejected: Collection[tuple[str, int, int]],
    rules: Rules,
) -> list[Case]:
    """`rejected` has the rater, start and end of each version that was turned down."""
    nearby, claims = _near_final(units, final, rules.tolerance)
    own: dict[int, int] = {}
    owner: dict[int, int] = {}
    spare = defaultdict(list)
    for *_, number, place in sorted(claims):
        if place in owner:
            continue
        if not rules.is_rating(final[place]):
            spare[number].append(final[place])
            owner[place] = number
        elif number not in own:
            own[number], owner[place] = place, number
    cases = []
    for number, unit in enumerate(units):
        # A rater who marked both meant them to overlap, as two speakers' turns do.
        rivals = [
            final[place]
            for place in sorted(nearby.get(number, ()))
            if rules.is_rating(final[place])
            and (place not in owner or unit.marks.keys().isdisjoint(units[owner[place]].marks))
        ]
        covered = sum(max(0, overlap(unit, rival)) for rival in rivals)
        replaced = rivals if 2 * covered > unit.end - unit.start else []
        cases.append(
            Case(
                recording,
                unit,
                _difference(unit, rules.tolerance),
                _majority(unit, rules.tolerance),
                (final[own[number]],) if number in own else tuple(replaced),
                all((r, mark.start, mark.end) in rejected for r, mark in unit.versions.items()),
                tuple(spare.get(number, ())),
                covered > rules.tolerance,
            )
        )
    return cases


def revised(
    cases: Sequence[Case],
    decided: Case,
    final: Sequence[Segment],
    rejected: Collection[tuple[str, int, int]],
    rules: Rules,
) -> list[Case]:
    """A recording's cases after one decision. Only those around it are worked out again."""

    def reach(spans: Sequence[Segment | Unit]) -> Segment:
        start, end = min(each.start for each in spans), max(each.end for each in spans)
        return Segment(start - rules.tolerance, end + rules.tolerance)

    def within(window: Segment, spans: Iterable[Span]) -> list[Span]:
        return [each for each in spans if each.start <= window.end and each.end >= window.start]

    units, changed = [case.unit for case in cases], reach([decided.unit, *decided.placeholders])
    nearby = within(changed, units)
    # A neighbour's standing depends on the final segments near it, and on whose those are.
    for _ in range(2):
        finals = within(reach(nearby), final)
        nearby = within(reach([*nearby, *finals]), units)
    finals = within(reach(nearby), final)
    again = {id(c.unit): c for c in cases_of(decided.recording, nearby, finals, rejected, rules)}
    affected = {id(unit) for unit in within(changed, nearby)}
    return [again[id(case.unit)] if id(case.unit) in affected else case for case in cases]


def compromise(marks: Collection[Segment], label: str) -> Segment:
    """With the median start and the median end."""
    start, end = median(each.start for each in marks), median(each.end for each in marks)
    return Segment(round(start), round(end), label)


def _near_final(
    units: Sequence[Unit], final: Sequence[Segment], tolerance: int
) -> tuple[dict[int, set[int]], list[tuple[int, bool, int, int]]]:
    """The final segments near each unit, and how closely any resembles a version of it."""
    nearby, claims = defaultdict(set), []
    spans = [Segment(unit.start, unit.end) for unit in units] if final else []
    for place, other in neighbours([*final, *spans], tolerance):
        if place < len(final) <= other:
            number, segment = other - len(final), final[place]
            nearby[number].add(place)
            marks = units[number].versions.values()
            claims += [
                (distance(mark, segment), mark.label != segment.label, number, place)
                for mark in (*marks, compromise(marks, ""))
                if same_event(mark, segment, tolerance)
            ]
    return nearby, claims


def _difference(unit: Unit, tolerance: int) -> Difference:
    ratings = {*unit.ratings.values()}
    if len(unit.ratings) == 1:
        return Difference.SINGLE
    if len(ratings - {NOT_MARKED}) > 1:
        return Difference.LABEL
    if NOT_MARKED in ratings:
        return Difference.DIVISION if unit.divided else Difference.MISSED
    marks = [*unit.versions.values()]
    together = len(_closest(marks, tolerance)) == len(marks)
    return Difference.NONE if together else Difference.BOUNDARY


def _majority(unit: Unit, tolerance: int) -> Outcome | None:
    [(rating, _)] = Counter(unit.ratings.values()).most_common(1)
    voters = [rater for rater, own in unit.ratings.items() if own == rating]
    if rating is NOT_MARKED:
        # To divide a stretch differently is not to say that there is nothing in it.
        return () if 2 * len({*voters} - unit.divided) > len(unit.ratings) else None
    marks = _closest([unit.marks[rater] for rater in voters], tolerance)
    return (compromise(marks, marks[0].label),) if 2 * len(marks) > len(unit.ratings) else None


def _closest(marks: Sequence[Segment], tolerance: int) -> Sequence[Segment]:
    """The largest set whose starts are all within the tolerance, and whose ends are."""
    starts, ends = [each.start for each in marks], [each.end for each in marks]
    if max(max(starts) - min(starts), max(ends) - min(ends)) <= tolerance:
        return marks
    sets: Iterable[list[Segment]] = (
        [m for m in marks if 0 <= m.start - start <= tolerance and 0 <= m.end - end <= tolerance]
        for start, end in product(starts, ends)
    )
    return max(sets, key=len)
