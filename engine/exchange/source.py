"""A file that is being read: what every reader needs to check it and to report on it."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from engine import limits
from engine.annotations.tiers import SECOND, Segment, Tier, TierKind, ticks
from engine.errors import VoxlensError
from engine.exchange import excess
from engine.exchange.kinds import tiers_by_kind
from engine.exchange.wording import quoted, seconds

NUMBER = re.compile(r"[+-]?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][+-]?\d++)?", re.ASCII)
"""With either decimal mark: Audacity writes its user's. No format here groups thousands."""
MILLISECOND = SECOND // 1000
_MOST_LINES = 4 * limits.MOST_SEGMENTS


@dataclass
class Source:
    """A reader takes `text`, and fills in `tiers`, `duration` and `notes`."""

    path: Path
    text: str
    tiers: list[Tier] = field(default_factory=list)
    duration: int | None = None
    notes: list[str] = field(default_factory=list)
    _segment_count: int = 0

    def fault(self, line: int, message: str) -> VoxlensError:
        return VoxlensError(f"{self.path}, line {line}: {message}")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered, without the blank ones. `splitlines` would also break inside labels."""
        if max(map(self.text.count, "\r\n")) > _MOST_LINES:
            raise self.fault(_MOST_LINES + 1, f"There are over {_MOST_LINES:,} lines. Split them.")
        # Files that were joined have their byte-order and end-of-file marks in the middle.
        for number, raw in enumerate(io.StringIO(self.text, newline=None), start=1):
            line = raw.removesuffix("\n").lstrip("\ufeff\x1a")
            if line.strip():
                yield number, line

    def time(self, text: str, line: int, unit: int = SECOND) -> int:
        if not NUMBER.fullmatch(text := text.strip()):
            raise self.fault(line, f"{quoted(text)} is not a time. Write it as a plain number.")
        return self.checked_time(float(text.replace(",", ".")) / (SECOND // unit), line)

    def checked_time(self, in_seconds: float, line: int) -> int:
        if abs(in_seconds) > excess.LATEST_TIME / SECOND:
            raise self.fault(line, excess.TOO_LATE)
        return ticks(in_seconds)

    def segment(self, start: int, end: int, label: str, line: int) -> Segment:
        self._segment_count += 1
        if self._segment_count > limits.MOST_SEGMENTS:
            raise self.fault(line, excess.TOO_MANY_SEGMENTS)
        if len(label) > limits.LONGEST_LABEL:
            raise self.fault(line, excess.TOO_LONG)
        if end < start:
            raise self.fault(
                line,
                f"The segment ends at {seconds(end)} s, before it starts at {seconds(start)} s. "
                "Correct its times.",
            )
        return Segment(start, end, label)

    def add_tier(
        self, name: str, segments: Iterable[Segment], if_empty: TierKind = TierKind.INTERVAL
    ) -> None:
        if len(self.tiers) >= limits.MOST_TIERS:
            raise VoxlensError(f"{self.path}: {excess.TOO_MANY_TIERS}")
        self.tiers += tiers_by_kind(name, segments, if_empty, self.notes)
