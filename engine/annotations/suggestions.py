"""Fitting a machine's suggestions around what people have marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.annotations.tiers import SECOND, Segment

_SHORTEST_REMNANT = SECOND // 4


def clear_of(suggestions: Iterable[Segment], kept: Iterable[Segment]) -> Iterator[Segment]:
    """The parts of `suggestions` that no kept segment covers, less the slivers."""
    starts: list[int] = []
    ends: list[int] = []
    for segment in sorted(kept):
        if ends and segment.start <= ends[-1]:
            ends[-1] = max(ends[-1], segment.end)
        else:
            starts.append(segment.start)
            ends.append(segment.end)
    for suggestion in suggestions:
        covering = range(bisect_right(ends, suggestion.start), bisect_left(starts, suggestion.end))
        if not covering:
            yield suggestion
            continue
        gap_starts = [suggestion.start, *(ends[index] for index in covering)]
        gap_ends = [*(starts[index] for index in covering), suggestion.end]
        for start, end in zip(gap_starts, gap_ends, strict=True):
            if end - start >= _SHORTEST_REMNANT:
                yield replace(suggestion, start=start, end=end)
