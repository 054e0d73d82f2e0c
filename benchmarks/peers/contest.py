"""What a row is given, and what it finds."""

import json
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.made_speech import Row
from benchmarks.processes import Run, run


@dataclass(frozen=True)
class Bench:
    data: Path
    peers: Path
    """The Python of the peers' environment."""
    scratch: Path
    most_clips: int | None
    most_repeats: int | None

    def folder(self) -> Path:
        """A new one, and so an empty cache for whichever side runs in it."""
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def sample(self, rows: Sequence[Row], count: int | None = None) -> list[Row]:
        """Evenly spread, so that every speaker is among them."""
        count = min(each for each in (count, self.most_clips, len(rows)) if each)
        return [rows[number * len(rows) // count] for number in range(count)]

    def repeats(self, wanted: int) -> range:
        return range(min(wanted, self.most_repeats or wanted))

    def ours(self, *words: object) -> Run:
        return run([sys.executable, "-m", "benchmarks.peers.ours", *words], self.folder())

    def theirs(self, *words: object) -> Run:
        return run([self.peers, "-m", "benchmarks.peers.theirs", *words], self.folder())


@dataclass(frozen=True)
class Side:
    seconds: float
    cpu_s: float | None
    peak_mb: float
    uar: float | None = None

    @classmethod
    def whole(cls, timed: Run, uar: float | None = None) -> "Side":
        return cls(timed.seconds, timed.cpu_s, timed.peak_mb, uar)

    @classmethod
    def within(cls, timed: Run, name: str) -> "Side":
        """From what the process timed of itself, and printed last."""
        return cls(*json.loads(timed.output.splitlines()[-1])[name], timed.peak_mb)


@dataclass(frozen=True)
class Result:
    work: str
    peer: str
    target: float
    ours: Side
    theirs: Side
    remark: str = ""
    sound: bool = True
    """Whether the row's condition on accuracy holds."""

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds


def alternate(repeats: range, *sides: Callable[[int], Side]) -> list[Side]:
    """Each side in turn, given the round's number, so that a drifting machine favours neither."""
    rounds = [[side(number) for side in sides] for number in repeats]
    return [typical(own) for own in zip(*rounds, strict=True)]


def typical(runs: Sequence[Side]) -> Side:
    """Median times, the largest memory, and the mean accuracy."""
    side = Side(
        statistics.median(each.seconds for each in runs),
        statistics.median(each.cpu_s for each in runs),
        max(each.peak_mb for each in runs),
    )
    uars = [each.uar for each in runs if each.uar is not None]
    return replace(side, uar=statistics.fmean(uars)) if uars else side
