"""What a person can do to a tier's segments. Whatever they touch stops being a suggestion."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from engine.annotations.tiers import SECOND, Segment

SHORTEST = SECOND // 1000
Edge = Literal["start", "end"]


class Change(NamedTuple):
    """The first of `added` is the one that the person is working on."""

    removed: tuple[Segment, ...] = ()
    added: tuple[Segment, ...] = ()


def relabel(segment: Segment, label: str) -> Change:
    return _replace(segment, Segment(segment.start, segment.end, label))


def accept(segments: Iterable[Segment]) -> Change:
    suggestions = tuple(each for each in segments if each.machine)
    return Change(suggestions, tuple(Segment(s.start, s.end, s.label) for s in suggestions))


def split(segment: Segment, at: int) -> Change:
    """Both parts keep the label."""
    if not segment.start + SHORTEST <= at <= segment.end - SHORTEST:
        return Change()
    parts = Segment(at, segment.end, segment.label), Segment(segment.start, at, segment.label)
    return Change((segment,), parts)


def merge(segments: Sequence[Segment]) -> Change:
    """One segment over them all. Labels that differ are joined, so that no words are lost."""
    if len(segments) < 2:
        return Change()
    labels = [each.label for each in sorted(segments) if each.label]
    label = labels[0] if len(set(labels)) == 1 else " ".join(labels)
    start, end = min(each.start for each in segments), max(each.end for each in segments)
    return Change(tuple(segments), (Segment(start, end, label),))


def room_around(segments: Iterable[Segment], start: int, end: int, duration: int) -> range:
    """How far a stretch can grow before it meets a segment that it does not already overlap."""
    low, high = 0, max(duration, end)
    for each in segments:
        if low < each.end <= start:
            low = each.end
        elif end <= each.start < high:
            high = each.start
    return range(low, high)


def move_edge(
    segments: Sequence[Segment],
    segment: Segment,
    edge: Edge,
    to: int,
    duration: int,
    *,
    alone: bool = False,
) -> Change:
    """A neighbour that shares the boundary follows, unless `alone`. Any other stops it."""
    if segment.start == segment.end:
        return shift(segments, segment, to - segment.start, duration)
    room = room_around(segments, segment.start, segment.end, duration)
    if edge == "start":
        joined = [s for s in segments if s.start < s.end == segment.start and not alone][-1:]
        low = joined[0].start + SHORTEST if joined else room.start
        to = min(max(to, min(low, segment.start)), max(segment.end - SHORTEST, segment.start))
        moved = [Segment(to, segment.end, segment.label)]
        moved += [Segment(each.start, to, each.label) for each in joined]
    else:
        joined = [s for s in segments if s.end > s.start == segment.end and not alone][:1]
        high = joined[0].end - SHORTEST if joined else room.stop
        to = max(min(to, max(high, segment.end)), min(segment.start + SHORTEST, segment.end))
        moved = [Segment(segment.start, to, segment.label)]
        moved += [Segment(to, each.end, each.label) for each in joined]
    return Change() if to == getattr(segment, edge) else Change((segment, *joined), tuple(moved))


def shift(segments: Sequence[Segment], segment: Segment, by: int, duration: int) -> Change:
    """An interval stops at its neighbours. A point passes them."""
    others = segments if segment.start < segment.end else ()
    room = room_around(others, segment.start, segment.end, duration)
    by = min(max(by, room.start - segment.start), room.stop - segment.end)
    moved = Segment(segment.start + by, segment.end + by, segment.label)
    return _replace(segment, moved) if by else Change()


def blank_copies(source: Iterable[Segment], present: Iterable[Segment]) -> Change:
    """The boundaries of `source` without its labels, where nothing is marked yet."""
    copies = sorted({Segment(each.start, each.end) for each in source})
    taken = sorted(present)
    added, place, reach = [], 0, -1
    for copy in copies:
        while place < len(taken) and taken[place].start <= copy.start:
            reach = max(reach, taken[place].end, taken[place].start + 1)
            place += 1
        if reach <= copy.start and not (place < len(taken) and taken[place].start < copy.end):
            added.append(copy)
    return Change((), tuple(added))


def _replace(old: Segment, new: Segment) -> Change:
    return Change() if old == new else Change((old,), (new,))
