"""How a column's values are spread, as bars."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from desktop_app.pages.cohort.filtering import sort_key
from desktop_app.pages.cohort.snapshot import Snapshot
from desktop_app.wording import number_in
from engine.progress import Progress
from engine.study.categories import read_categories
from engine.study.store.people import Scope
from engine.study.tables import Table

MOST_BARS = 10
MOST_NUMBERS_AS_BARS = 6
MOST_BINS = 14


@dataclass(frozen=True)
class Distribution:
    """Of categories, with `names`, or of numbers, with `edges`."""

    title: str
    unit: str
    """What is counted: participant, visit or recording."""
    counts: Sequence[int]
    blanks: int
    names: Sequence[str] = ()
    edges: Sequence[float] = ()
    summary: str = ""


def distributions_of(snapshot: Snapshot, progress: Progress) -> list[Distribution]:
    """Each value counts once for whatever it belongs to, so a talkative person counts as one."""
    found = []
    for scope in Scope:
        owners = {each.owner(scope): each.fields for each in snapshot.recordings}
        if scope is Scope.PARTICIPANT:
            owners = {each.id: each.fields for each in snapshot.people}
        for name in (column.name for column in snapshot.columns if column.scope is scope):
            found.append(_spread(name, scope, [own.get(name, "") for own in owners.values()]))
    amounts = [str(len(each.recordings)) for each in snapshot.people]
    lengths = [f"{each.duration:.2f}" for each in snapshot.recordings]
    found.append(_spread("Recordings each", Scope.PARTICIPANT, amounts))
    found.append(_spread("Length in seconds", Scope.RECORDING, lengths))
    return [each for each in found if each.counts]


def _spread(title: str, unit: str, texts: list[str]) -> Distribution:
    # As an evaluation reads them: F and female are one bar.
    table = Table(Path(), (title,), [[text] for text in texts], list(range(len(texts))))
    values = [text for text in read_categories(table, title).values if text is not None]
    counts, blanks = Counter(values), len(texts) - len(values)
    if len(counts) > MOST_NUMBERS_AS_BARS and not any(math.isnan(number_in(n)) for n in counts):
        numbers = np.array([number_in(text) for text in values])
        edges = _edges(numbers)
        summary = f"median {np.median(numbers):g}, from {numbers.min():g} to {numbers.max():g}"
        heights = np.histogram(numbers, edges)[0].tolist()
        return Distribution(title, unit, heights, blanks, edges=edges, summary=summary)
    kept = counts.most_common(MOST_BARS - (len(counts) > MOST_BARS))
    bars = sorted(kept, key=lambda bar: sort_key(bar[0]))
    if rest := len(counts) - len(bars):
        bars.append((f"{rest:,} others", len(values) - sum(count for _, count in bars)))
    return Distribution(title, unit, [n for _, n in bars], blanks, [name for name, _ in bars])


def _edges(numbers: np.ndarray) -> list[float]:
    """At round numbers, so that no bar spans more whole years than its neighbour."""
    rough = float(np.ptp(numbers)) / min(MOST_BINS, 2 * math.sqrt(len(numbers))) or 1.0
    unit = 10.0 ** math.floor(math.log10(rough))
    width = next(step * unit for step in (1, 2, 5, 10, 20) if step * unit >= rough)
    first, last = (math.floor(end / width) for end in (numbers.min(), numbers.max()))
    return [place * width for place in range(first, last + 2)]
