"""One tier of the open recording, arranged for drawing and for finding what is under the mouse."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from engine.annotations.tiers import Segment, TierKind
from engine.study.store.annotations import Layer
from engine.study.store.tiers import TierSpec


class Track:
    def __init__(self, spec: TierSpec, layer: Layer, editable: bool) -> None:
        self.spec, self.layer, self.editable = spec, layer, editable
        self.of_points = spec.kind is TierKind.POINT
        self.colours = {label.text: label.colour for label in spec.labels}
        self.hold([])

    def hold(self, segments: list[Segment]) -> None:
        """They are in order."""
        self.segments = segments
        self.starts = np.array([each.start for each in segments], dtype=np.int64)
        self.ends = np.array([each.end for each in segments], dtype=np.int64)
        self.rows, self.depths = (np.array(each, dtype=np.int64) for each in _stack(segments))
        self.depth = int(self.depths.max(initial=1))

    def touching(self, start: int, end: int) -> NDArray[np.intp]:
        return np.flatnonzero((self.starts <= end) & (self.ends >= start))

    def at(self, time: int, leeway: int = 0) -> Segment | None:
        """The interval that began last among those there, or the nearest point within `leeway`."""
        if self.of_points:
            near = [self.segments[index] for index in self.touching(time - leeway, time + leeway)]
            return min(near, key=lambda each: abs(each.start - time), default=None)
        there = np.flatnonzero((self.starts <= time) & (self.ends > time))
        return self.segments[there[-1]] if len(there) else None

    def within(self, start: int, end: int) -> list[Segment]:
        """Those that lie wholly there."""
        inside = np.flatnonzero((self.starts >= start) & (self.ends <= end))
        return [self.segments[index] for index in inside]

    def index_of(self, segment: Segment | None) -> int | None:
        if segment is not None:
            first = bisect_left(self.segments, segment.start, key=lambda each: each.start)
            last = bisect_left(self.segments, segment.start + 1, key=lambda each: each.start)
            if segment in self.segments[first:last]:
                return self.segments.index(segment, first, last)
        return None


def _stack(segments: list[Segment]) -> tuple[list[int], list[int]]:
    """Each segment's row, and how many rows its run of overlapping segments needs."""
    rows: list[int] = []
    depths: list[int] = []
    row_ends: list[int] = []
    for segment in segments:
        if row_ends and segment.start >= max(row_ends):
            depths += [len(row_ends)] * (len(rows) - len(depths))
            row_ends = []
        row = next((n for n, end in enumerate(row_ends) if end <= segment.start), len(row_ends))
        row_ends[row : row + 1] = [max(segment.end, segment.start + 1)]
        rows.append(row)
    return rows, depths + [len(row_ends)] * (len(rows) - len(depths))
