"""Carrying overlapping segments through formats whose tiers cannot overlap."""

from dataclasses import replace
from heapq import heappop, heappush

from engine.annotations.tiers import Segment, Tier


def overflow_name(name: str, number: int) -> str:
    return f"{name} (overlap {number})"


def spread(tier: Tier) -> list[Tier]:
    """The fewest tiers without overlaps, each segment in the first one that has room."""
    lanes: list[list[Segment]] = [[]]
    free = [0]
    busy: list[tuple[int, int]] = []
    for segment in tier.segments:
        while busy and busy[0][0] <= segment.start:
            heappush(free, heappop(busy)[1])
        if not free:
            free.append(len(lanes))
            lanes.append([])
        lane = heappop(free)
        lanes[lane].append(segment)
        # A point takes up its moment: Praat keeps only one of two points at the same time.
        heappush(busy, (max(segment.end, segment.start + 1), lane))
    return [
        Tier(overflow_name(tier.name, number) if number else tier.name, tier.kind, tuple(lane))
        for number, lane in enumerate(lanes)
    ]


def rejoined(tiers: list[Tier]) -> list[Tier]:
    """Undo `spread`, so that converting back and forth adds no tiers."""
    groups: list[list[Tier]] = []
    for tier in tiers:
        if groups and _continues(groups[-1], tier):
            groups[-1].append(tier)
        else:
            groups.append([tier])
    return [
        replace(group[0], segments=tuple(sorted(each for tier in group for each in tier.segments)))
        if len(group) > 1
        else group[0]
        for group in groups
    ]


def _continues(group: list[Tier], tier: Tier) -> bool:
    return tier.kind == group[0].kind and tier.name == overflow_name(group[0].name, len(group))
