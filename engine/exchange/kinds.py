"""Sorting out intervals and points, which some formats keep in one tier."""

from collections.abc import Iterable

from engine.annotations.tiers import Segment, Tier, TierKind
from engine.exchange.wording import quoted
from engine.phrases import counted


def points_name(name: str) -> str:
    return f"{name} (points)"


def tiers_by_kind(
    name: str, segments: Iterable[Segment], if_empty: TierKind, notes: list[str]
) -> list[Tier]:
    """One tier of the segments' kind. If they are of both kinds, two tiers and a note."""
    ordered = sorted(segments)
    points = tuple(each for each in ordered if each.start == each.end)
    intervals = tuple(each for each in ordered if each.start < each.end)
    if not (points and intervals):
        kind = TierKind.POINT if points else TierKind.INTERVAL if intervals else if_empty
        return [Tier(name, kind, points or intervals)]
    notes.append(
        f"A tier holds intervals or points, so {quoted(points_name(name))} takes "
        f"{counted(len(points), 'point')} from {quoted(name)}."
    )
    return [
        Tier(name, TierKind.INTERVAL, intervals),
        Tier(points_name(name), TierKind.POINT, points),
    ]
