"""Each unit vector's nearest others, and the groups that links between items make."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.evaluation.units import Indices
from engine.evaluation.vectors import Matrix, by_blocks

LEAF = 4096
"""Up to this many vectors, every pair is compared."""
_TREES = 6
_ROWS_AT_ONCE = 512


def nearest_pairs(vectors: Matrix, count: int) -> Indices:
    """(pairs, 2), lower index first: each vector with at least its `count` nearest.

    More than LEAF vectors are cut into leaves along random directions, in several ways, so that
    time grows in step with their number. Close pairs then nearly always share some leaf.
    """
    random = np.random.default_rng(0)
    codes = np.zeros(0, dtype=np.intp)
    for _ in range(_TREES if len(vectors) > LEAF else 1):
        pairs = [np.zeros((0, 2), dtype=np.intp)]
        for leaf in _leaves(vectors, np.arange(len(vectors)), random):
            pairs += [leaf[each] for each in _pairs_within(np.asarray(vectors[leaf]), count)]
        low, high = np.sort(np.concatenate(pairs), axis=1).T
        codes = np.sort(np.concatenate([codes, low * len(vectors) + high]))
        codes = codes[np.diff(codes, prepend=-1) > 0]
    return np.column_stack(np.divmod(codes, len(vectors)))


def linked_groups(count: int, pairs: ArrayLike) -> Indices:
    """For each of `count` items, the first item that a chain of pairs joins it to."""
    first, second = np.asarray(pairs, dtype=np.intp).reshape(-1, 2).T
    if (first == second).all():
        return np.arange(count)
    # Only now: most cohorts have no link, and the import takes longer than this control.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    _, group = connected_components(links, directed=False)
    return np.unique(group, return_index=True)[1][group]


def _leaves(vectors: Matrix, members: Indices, random: np.random.Generator) -> Iterator[Indices]:
    if len(members) <= LEAF:
        yield members
        return
    one, other = np.asarray(vectors[random.choice(members, 2, replace=False)])
    order = np.argsort(
        by_blocks(lambda some: some @ (one - other), vectors[members]), kind="stable"
    )
    for half in np.array_split(members[order], 2):
        yield from _leaves(vectors, half, random)


def _pairs_within(vectors: NDArray[np.float32], count: int) -> Iterator[Indices]:
    for first in range(0, len(vectors), _ROWS_AT_ONCE):
        similarity = vectors[first : first + _ROWS_AT_ONCE] @ vectors.T
        rows = np.arange(len(similarity))
        similarity[rows, first + rows] = -np.inf
        for _ in range(min(count, len(vectors) - 1)):
            nearest = similarity.argmax(axis=1)
            similarity[rows, nearest] = -np.inf
            yield np.column_stack([first + rows, nearest])
