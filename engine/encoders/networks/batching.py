"""Grouping clips of like length."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from engine.parallel import in_batches


class Batch(NamedTuple):
    members: list[int]
    length: int
    """What each member is padded to."""


def batches_by_length(lengths: Sequence[int], step: int, budget: int) -> list[Batch]:
    """Batches of at most `budget` in all, longest first.

    A clip is padded to the next multiple of `step`, so its padding depends on no other clip.
    """
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length + -length % step].append(index)
    batches = []
    for length, members in sorted(by_length.items(), reverse=True):
        batches += [Batch(some, length) for some in in_batches(members, max(1, budget // length))]
    return batches


def even_pieces(length: int, longest: int) -> list[slice]:
    """As few as will do, so that a long clip leaves no scrap at its end."""
    count = max(1, -(-length // longest))
    return [slice(length * at // count, length * (at + 1) // count) for at in range(count)]
