"""Which of several raters' segments are the same event. These are the units of agreement."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine.annotations.tiers import Segment
from engine.text import folded

NOT_MARKED = None
Rating = str | None
STOPPED_SHORT = 5
"""A rater with this many of the others' units after their own last has not finished."""


@dataclass(frozen=True)
class Rules:
    tolerance: int
    spellings: Mapping[str, str]
    """Each label in use, and the spelling that it counts as. Empty on a tier of bare marks."""
    finished: bool = False
    """Every rater went to the end of each recording that they began."""

    def is_rating(self, segment: Segment) -> bool:
        return not segment.machine and bool(segment.label.strip() or not self.spellings)


@dataclass(frozen=True, slots=True)
class Unit:
    """An event that at least one rater labelled."""

    start: int
    end: int
    marks: Mapping[str, Segment]
    """By rater, labelled or not."""
    ratings: Mapping[str, Rating]
    """A rater who has not judged it is absent."""
    divided: frozenset[str]
    """The raters who did not mark it, but have some other segment there."""
    unreached: frozenset[str]
    """The raters who stopped before it."""

    @property
    def versions(self) -> dict[str, Segment]:
        return {rater: mark for rater, mark in self.marks.items() if rater in self.ratings}


def spellings(label_set: Sequence[str], used: Iterable[str]) -> dict[str, str]:
    """Case and spacing make no difference, unless the label set tells two such labels apart."""
    usual: dict[str, str] = {}
    every = [label for label in (*label_set, *sorted(set(used))) if label.strip()]
    found = {label: usual.setdefault(folded(label), label) for label in every}
    return found | {label: label for label in label_set}


def overlap(one: Segment | Unit, other: Segment | Unit) -> int:
    """Negative for the gap between them."""
    return min(one.end, other.end) - max(one.start, other.start)


def distance(one: Segment, other: Segment) -> int:
    return abs(one.start - other.start) + abs(one.end - other.end)


def same_event(one: Segment, other: Segment, tolerance: int) -> bool:
    """They share over half of the time that they span, or their ends are within the tolerance."""
    shared = overlap(one, other)
    if shared > distance(one, other):
        return True
    close = max(abs(one.start - other.start), abs(one.end - other.end)) <= tolerance
    return close and (shared > 0 or one.start == one.end or other.start == other.end)


def neighbours(segments: Sequence[Segment], tolerance: int) -> Iterator[tuple[int, int]]:
    """The places of each two that overlap or nearly do, the lower first, in one sweep."""
    near: list[int] = []
    for place in sorted(range(len(segments)), key=lambda each: segments[each].start):
        earliest = segments[place].start - tolerance
        near = [other for other in near if segments[other].end >= earliest]
        for other in near:
            yield (other, place) if other < place else (place, other)
        near.append(place)


def units_of(work: Mapping[str, Sequence[Segment]], rules: Rules) -> list[Unit]:
    """One recording's units in order, from the segments of the raters who have worked on it."""
    raters = [rater for rater, own in work.items() for _ in own]
    segments = [segment for own in work.values() for segment in own]
    pairs = [(a, b) for a, b in neighbours(segments, rules.tolerance) if raters[a] != raters[b]]
    covering = defaultdict(list)
    for a, b in pairs:
        if overlap(segments[a], segments[b]) > rules.tolerance:
            covering[a].append(b)
            covering[b].append(a)
    groups = [
        group
        for group in _groups(segments, raters, pairs, rules)
        if any(rules.is_rating(segments[place]) for place in group.values())
    ]
    stops = {} if rules.finished else _stops(work, groups, segments, rules)
    units = []
    for group in groups:
        marks = {rater: segments[group[rater]] for rater in work if rater in group}
        start, end = min(m.start for m in marks.values()), max(m.end for m in marks.values())
        others = [other for place in group.values() for other in covering.get(place, ())]
        unreached = frozenset(rater for rater, stop in stops.items() if start >= stop) - {*marks}
        unjudged = {raters[other] for other in others if not rules.is_rating(segments[other])}
        ratings: dict[str, Rating] = {
            rater: rules.spellings.get(marks[rater].label, "") if rater in marks else NOT_MARKED
            for rater in work
            if (rules.is_rating(marks[rater]) if rater in marks else rater not in unjudged)
            and rater not in unreached
        }
        divided = frozenset(raters[other] for other in others) - {*marks}
        units.append(Unit(start, end, marks, ratings, divided, unreached))
    return sorted(units, key=lambda unit: (unit.start, unit.end))


def _groups(
    segments: Sequence[Segment],
    raters: Sequence[str],
    pairs: Iterable[tuple[int, int]],
    rules: Rules,
) -> list[dict[str, int]]:
    """The closest are joined first, and no group takes two segments of one rater."""

    def closeness(pair: tuple[int, int]) -> tuple[int, bool, int, int]:
        one, other = segments[pair[0]], segments[pair[1]]
        # Times break ties, so that the order of the raters does not.
        unlike = rules.spellings.get(one.label) != rules.spellings.get(other.label)
        return distance(one, other), unlike, one.start + other.start, one.end + other.end

    group_of = [{rater: place} for place, rater in enumerate(raters)]
    alike = (p for p in pairs if same_event(segments[p[0]], segments[p[1]], rules.tolerance))
    for a, b in sorted(alike, key=closeness):
        if group_of[a].keys().isdisjoint(group_of[b]):
            joined = group_of[a] | group_of[b]
            for place in joined.values():
                group_of[place] = joined
    return [group for place, group in enumerate(group_of) if place == min(group.values())]


def _stops(
    work: Mapping[str, Sequence[Segment]],
    groups: Sequence[Mapping[str, int]],
    segments: Sequence[Segment],
    rules: Rules,
) -> dict[str, int]:
    """Where each rater who has not finished left off."""
    starts = [min(segments[place].start for place in group.values()) for group in groups]
    stops = {}
    for rater, own in work.items():
        last = max((each.end for each in own if rules.is_rating(each)), default=0)
        later = (s >= last and rater not in group for s, group in zip(starts, groups, strict=True))
        if sum(later) >= STOPPED_SHORT:
            stops[rater] = last
    return stops
