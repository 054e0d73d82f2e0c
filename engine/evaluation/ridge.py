"""Ridge regression, with one Gram matrix for every penalty and every column of outputs."""

from contextlib import suppress

import numpy as np

from engine.errors import VoxlensError
from engine.evaluation.units import Floats
from engine.evaluation.vectors import Array, Matrix, blocks, combinations_of

_MOST_IN_DOUBLE = 640
"""More equations than this are first tried in their own precision, which is quicker."""


class Ridge:
    """On rows that are already centred and weighted. Wide ones give a system with a row for each
    of them, by Woodbury's identity, and not one for each column."""

    def __init__(self, rows: Matrix) -> None:
        self.wide = rows.shape[1] > len(rows)
        if self.wide:
            self._rows: Matrix = (held := np.asarray(rows))
            self._gram = held @ held.T
        else:
            self._rows = rows
            self._gram = np.asarray(sum(block.T @ block for _, block in blocks(rows)))

    def slopes(self, outputs: Floats, penalties: list[float]) -> list[Floats]:
        """For each penalty on the summed squared error, a row for each column of `outputs`."""
        if self.wide:
            duals = [ridge_solution(self._gram, penalty, outputs) for penalty in penalties]
            return np.vsplit(combinations_of(np.hstack(duals), self._rows), len(penalties))
        return self.divide(combinations_of(outputs, self._rows), penalties)

    def divide(self, vectors: Floats, penalties: list[float]) -> list[Floats]:
        """Each vector times the inverse of the columns' Gram matrix, its diagonal raised."""
        if not self.wide:
            return [ridge_solution(self._gram, penalty, vectors.T).T for penalty in penalties]
        products = np.asarray(self._rows) @ vectors.T.astype(self._gram.dtype)
        explained = self.slopes(products, penalties)
        return [(vectors - part) / each for part, each in zip(explained, penalties, strict=True)]


def ridge_solution(gram: Array, ridge: float | Floats, right: Array) -> Floats:
    """Solves a Gram matrix with a raised diagonal."""
    try:
        if len(gram) > _MOST_IN_DOUBLE:
            with suppress(np.linalg.LinAlgError):
                return _solved(gram, ridge, right, gram.dtype.type)
        return _solved(gram, ridge, right, np.float64)
    except np.linalg.LinAlgError as error:
        raise VoxlensError(
            "The recipe's head cannot be fitted: its least penalty or shrinkage is too small for "
            "these features. Raise it."
        ) from error


def _solved(gram: Array, ridge: float | Floats, right: Array, precision: type) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    raised: Array = gram.astype(precision)
    raised[np.diag_indices(len(gram))] += ridge
    # The transpose is the same matrix, in LAPACK's order.
    factor = cho_factor(raised.T, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, right.astype(precision), check_finite=False).astype(np.float64)
