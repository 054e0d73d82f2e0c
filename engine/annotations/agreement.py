"""How far raters agree on labels and boundaries, with the counts behind each figure."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from engine.annotations import coefficients
from engine.annotations.coefficients import Counts, Statistic, Tally
from engine.annotations.matching import NOT_MARKED, Rating, Rules, Unit, units_of
from engine.annotations.tiers import SECOND, Segment
from engine.progress import Progress, ignore_progress

NO_OVERLAP = "No segment has been judged by two raters"
NONE_MATCHED = "No segment was marked by two raters"
ONE_LABEL = "Only one label was used"
GIVEN = "The boundaries were given, not drawn"
NO_BOUNDARIES = "No boundaries to compare"
_RECORDING_EDGE = SECOND // 1000

Rated = Sequence[tuple[int, Sequence[Rating]]]
"""For each unit, its participant and its two or more ratings."""


@dataclass(frozen=True)
class RatedRecording:
    id: int
    name: str
    participant: int
    duration: int
    work: Mapping[str, Sequence[Segment]]
    """The segments of each rater who has labelled something in it."""
    units: Sequence[Unit]


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float
    units: int
    participants: int
    alike: int | None = None
    """Of a share, how many of the units count towards it."""
    undefined: str = ""
    """Why the value is NaN."""


@dataclass(frozen=True)
class Comparison:
    """Of two raters, or of all."""

    raters: tuple[str, ...]
    recordings: int
    figures: Mapping[str, Figure]
    confusion: Mapping[tuple[Rating, Rating], int]
    """Of a pair: the units by the first rater's rating and the second's."""
    identical_boundaries: int
    """Those of the compared boundaries that are the same to the nanosecond."""
    given: frozenset[int]
    """The recordings left out of boundary agreement, since a pair's are all identical."""


def compare(
    recordings: Sequence[RatedRecording],
    raters: Sequence[str],
    rules: Rules,
    progress: Progress = ignore_progress,
) -> tuple[Comparison, list[Comparison]]:
    """All raters together, and each pair as if there were no others."""
    shared = [each for each in recordings if len(each.work) > 1]
    couples, pairs, pooled = list(combinations(raters, 2)), [], _Boundaries()
    for done, couple in enumerate(couples):
        progress("Comparing the raters", done, len(couples))
        both = [_narrowed(each, couple, rules) for each in shared if {*couple} <= {*each.work}]
        boundaries = _Boundaries()
        for each in both:
            boundaries.add(each, rules.tolerance)
        pooled.include(boundaries)
        rated = _rated(both, couple)
        kappa = _coefficient(
            coefficients.cohens_kappa, rated, Counter((p, a, b) for p, (a, b) in rated)
        )
        figures = {"kappa": kappa, **_shares(rated), "boundaries": boundaries.figure()}
        confusion = Counter((one, other) for _, (one, other) in rated)
        pairs.append(Comparison(couple, len(both), figures, confusion, *boundaries.shared()))
    rated = _rated(shared, raters)
    figures = {**_alphas(rated), **_shares(rated), "boundaries": pooled.figure()}
    return Comparison(tuple(raters), len(shared), figures, {}, *pooled.shared()), pairs


def _narrowed(recording: RatedRecording, couple: Sequence[str], rules: Rules) -> RatedRecording:
    if len(recording.work) == len(couple):
        return recording
    work = {rater: recording.work[rater] for rater in couple}
    return replace(recording, work=work, units=units_of(work, rules))


def _rated(recordings: Iterable[RatedRecording], raters: Sequence[str]) -> Rated:
    return [
        (each.participant, [unit.ratings[rater] for rater in raters if rater in unit.ratings])
        for each in recordings
        for unit in each.units
        if len(unit.ratings) > 1
    ]


def _shares(rated: Rated) -> dict[str, Figure]:
    return {
        "raw": _share(Counter((p, len({*own}) == 1) for p, own in rated), NO_OVERLAP),
        "segments": _share(Counter((p, NOT_MARKED not in own) for p, own in rated), NO_OVERLAP),
    }


def _share(counts: Counter[tuple[int, bool]], if_empty: str) -> Figure:
    tally = Tally({(person, alike, True): count for (person, alike), count in (+counts).items()})
    hits = sum(count for (_, alike), count in counts.items() if alike)
    estimate, total = tally.estimate(coefficients.share_alike), counts.total()
    return Figure(*estimate, total, tally.participants, hits, "" if total else if_empty)


def _alphas(rated: Rated) -> dict[str, Figure]:
    """A segment that is not marked has no place on a scale, so only the first counts it."""
    labelled = ((p, [each for each in own if each is not NOT_MARKED]) for p, own in rated)
    matched = [(person, labels) for person, labels in labelled if len(labels) > 1]
    figures = {"alpha": _coefficient(coefficients.nominal_alpha, rated, _coincidences(rated))}
    if any(NOT_MARKED in own for _, own in rated):
        figures["alpha_matched"] = _coefficient(
            coefficients.nominal_alpha, matched, _coincidences(matched), if_empty=NONE_MATCHED
        )
    numbers = {label: as_number(label) for label in {each for _, own in matched for each in own}}
    if numbers and all(map(math.isfinite, numbers.values())):
        counts = _coincidences([(p, [numbers[each] for each in own]) for p, own in matched])
        order = sorted({*numbers.values()})
        figures["alpha_ordinal"] = _coefficient(coefficients.ordinal_alpha, matched, counts, order)
        figures["alpha_interval"] = _coefficient(
            coefficients.interval_alpha, matched, counts, order
        )
    return figures


def _coincidences(rated: Iterable[tuple[int, Sequence[Hashable]]]) -> Counts:
    counts: dict[tuple[int, Hashable, Hashable], float] = defaultdict(float)
    for (person, values), times in Counter((p, tuple(own)) for p, own in rated).items():
        for one, other in permutations(values, 2):
            counts[person, one, other] += times / (len(values) - 1)
    return counts


def _coefficient(
    statistic: Statistic,
    rated: Rated,
    counts: Counts,
    order: Sequence[float] = (),
    if_empty: str = NO_OVERLAP,
) -> Figure:
    tally = Tally(counts, order)
    # With one label, "not marked" is the only other value. No pair can agree on that, so the
    # formula would give at most 0 however well they did.
    if len({*tally.values} - {NOT_MARKED}) < 2:
        reason = ONE_LABEL if rated else if_empty
        return Figure(math.nan, math.nan, math.nan, len(rated), tally.participants, None, reason)
    return Figure(*tally.estimate(statistic), len(rated), tally.participants)


def as_number(label: str) -> float:
    try:
        return float(label.replace(",", ".").replace("−", "-").replace("_", " "))
    except ValueError:
        return math.nan


class _Boundaries:
    """Two raters' boundaries, counted by participant and by whether the other has one near."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[int, bool]] = Counter()
        self.identical = 0
        self.given: set[int] = set()

    def add(self, recording: RatedRecording, tolerance: int) -> None:
        # Raters may have reached different places in the same given segments.
        drawn = [{(each.start, each.end) for each in own} for own in recording.work.values()]
        if drawn[0] == drawn[1]:
            self.given.add(recording.id)
            return
        one, other = (_edges(recording, rater) for rater in recording.work)
        near = 2 * _near(one, other, tolerance)
        self.counts[recording.participant, True] += near
        self.counts[recording.participant, False] += len(one) + len(other) - near
        self.identical += 2 * len({*one} & {*other})

    def include(self, other: "_Boundaries") -> None:
        self.counts.update(other.counts)
        self.identical += other.identical
        self.given |= other.given

    def shared(self) -> tuple[int, frozenset[int]]:
        return self.identical, frozenset(self.given)

    def figure(self) -> Figure:
        return _share(self.counts, GIVEN if self.given else NO_BOUNDARIES)


def _edges(recording: RatedRecording, rater: str) -> list[int]:
    """In order. Nobody chose the recording's own start and end."""
    marks = (u.marks[rater] for u in recording.units if rater in u.marks and not u.unreached)
    times = {time for mark in marks for time in (mark.start, mark.end)}
    return sorted(t for t in times if _RECORDING_EDGE < t < recording.duration - _RECORDING_EDGE)


def _near(one: Sequence[int], other: Sequence[int], tolerance: int) -> int:
    """The most one-to-one pairs within the tolerance. On a line, taking the earliest gives that."""
    pairs = place = 0
    for time in one:
        while place < len(other) and other[place] < time - tolerance:
            place += 1
        if place < len(other) and other[place] <= time + tolerance:
            pairs, place = pairs + 1, place + 1
    return pairs
