"""Matrices too large to copy, read a block of rows at a time. Small ones stay plain arrays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.evaluation.units import Floats, Indices

MOST_HELD = 16_000_000
"""Numbers. With more, a matrix is not put together."""
_ROWS_AT_ONCE = 2048

Array = NDArray[Any]


@dataclass(frozen=True)
class Vectors:
    """Choosing rows copies nothing, and `np.asarray` puts them together."""

    read: Callable[[Indices], Array]
    rows: Indices
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: slice | Array) -> "Vectors":
        return replace(self, rows=self.rows[rows])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if 0 < len(self) <= _ROWS_AT_ONCE:
            return np.asarray(self.read(self.rows), dtype)
        whole = np.empty(self.shape, dtype or np.float32)
        for rows, block in blocks(self):
            whole[rows] = block
        return whole


Matrix = Array | Vectors


def computed(read: Callable[[Indices], Array], count: int, width: int) -> Matrix:
    """The matrix of which `read` gives any rows."""
    rows = np.arange(count)
    return Vectors(read, rows, width) if count * width > MOST_HELD else read(rows)


def one_below_another(parts: Sequence[Matrix]) -> Matrix:
    lengths = np.array([len(part) for part in parts])
    if lengths.sum() * parts[0].shape[1] <= MOST_HELD:
        return np.concatenate(parts)
    owners, starts = np.repeat(np.arange(len(parts)), lengths), lengths.cumsum() - lengths

    def read(rows: Indices) -> Array:
        # Neighbouring rows of one part are taken as one slice.
        firsts = np.flatnonzero(np.r_[True, (np.diff(rows) != 1) | (np.diff(owners[rows]) != 0)])
        owner = owners[rows[firsts]]
        start = rows[firsts] - starts[owner]
        end = start + np.diff(firsts, append=len(rows))
        runs = zip(owner.tolist(), start.tolist(), end.tolist(), strict=True)
        return np.concatenate([parts[part][first:last] for part, first, last in runs])

    return parts[0] if len(parts) == 1 else computed(read, len(owners), parts[0].shape[1])


def changed(matrix: Matrix, change: Callable[[Array, Indices], Array]) -> Matrix:
    """`change` is given some rows, which it must leave as they are, and their places."""
    if not isinstance(matrix, Vectors):
        return change(matrix, np.arange(len(matrix)))
    every = np.arange(len(matrix))
    return Vectors(lambda rows: change(np.asarray(matrix[rows]), rows), every, matrix.width)


def blocks(matrix: Matrix, size: int = _ROWS_AT_ONCE) -> Iterator[tuple[slice, Array]]:
    for first in range(0, len(matrix), size):
        rows = slice(first, first + size)
        yield rows, np.asarray(matrix[rows])


def by_blocks(work: Callable[[Array], Array], matrix: Matrix) -> Array:
    """For work that treats each row by itself."""
    if len(matrix) <= _ROWS_AT_ONCE:
        return work(np.asarray(matrix))
    return np.concatenate([work(block) for _, block in blocks(matrix)])


def combinations_of(factors: Array, matrix: Matrix) -> Floats:
    """`factors.T @ matrix`, in the matrix's precision within each block."""
    total = np.zeros((factors.shape[1], matrix.shape[1]))
    for rows, block in blocks(matrix):
        total += factors[rows].T.astype(block.dtype) @ block
    return total


def weighted_sums(index: Indices, weights: Floats, matrix: Matrix) -> Matrix:
    """Of the rows that share an index. Every index up to the largest must occur."""
    order, sizes = np.argsort(index, kind="stable"), np.bincount(index)
    if len(sizes) == len(index) and (np.diff(order) == 1).all() and (weights == 1).all():
        return matrix
    starts = sizes.cumsum() - sizes

    def read(wanted: Indices) -> Array:
        owners = np.repeat(np.arange(len(wanted)), sizes[wanted])
        shifts = starts[wanted] - (sizes[wanted].cumsum() - sizes[wanted])
        members = order[shifts[owners] + np.arange(len(owners))]
        sums = np.zeros((len(wanted), matrix.shape[1]), np.asarray(matrix[:1]).dtype)
        # A small matrix product is many times quicker than `np.add.reduceat` over wide rows.
        for first in range(0, len(members), 64):
            own, rows = owners[first : first + 64], members[first : first + 64]
            factors = (own == np.arange(own[0], own[-1] + 1)[:, None]) * weights[rows]
            sums[own[0] : own[-1] + 1] += factors.astype(sums.dtype) @ np.asarray(matrix[rows])
        return sums

    return computed(read, len(sizes), matrix.shape[1])


def column_scales(matrix: Matrix) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, in the matrix's precision."""
    kind = np.asarray(matrix[:1]).dtype
    total = sum(block.sum(axis=0, dtype=np.float64) for _, block in blocks(matrix))
    mean = (np.asarray(total) / len(matrix)).astype(kind)
    squares = np.zeros(len(mean))
    for _, block in blocks(matrix, 256):
        centred = block - mean
        squares += np.einsum("ij,ij->j", centred, centred)
    return mean, np.sqrt(squares / len(matrix)).astype(kind)
