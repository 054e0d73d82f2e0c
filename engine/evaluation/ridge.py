"""Ridge regression, with one Gram matrix for every penalty and every column of outputs."""

import numpy as np

from engine.errors import VoxlensError
from engine.evaluation.units import Floats
from engine.evaluation.vectors import Array, Matrix, blocks, combinations_of

_MOST_WITHOUT_SCIPY = 640
"""Up to this many equations, SciPy's quicker solver would not repay the time to import it."""
_STRIDE = 32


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
        if len(gram) <= _MOST_WITHOUT_SCIPY:
            return _solved_by_numpy(_raised(gram, ridge, np.float64), right)
        try:
            return _solved_by_scipy(_raised(gram, ridge, gram.dtype.type), right)
        except np.linalg.LinAlgError:
            return _solved_by_scipy(_raised(gram, ridge, np.float64), right)
    except np.linalg.LinAlgError as error:
        raise VoxlensError(
            "The recipe's head cannot be fitted: its least penalty or shrinkage is too small for "
            "these features. Raise it."
        ) from error


def _raised(gram: Array, ridge: float | Floats, precision: type) -> Array:
    raised: Array = gram.astype(precision)
    raised[np.diag_indices(len(gram))] += ridge
    # The transpose is the same matrix, in LAPACK's order.
    return raised.T


def _solved_by_scipy(matrix: Array, right: Array) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    factor = cho_factor(matrix, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, right.astype(matrix.dtype), check_finite=False).astype(np.float64)


def _solved_by_numpy(matrix: Floats, right: Array) -> Floats:
    """NumPy has no triangular solver, so this substitutes a few rows at a time."""
    lower, found = np.linalg.cholesky(matrix), right.astype(np.float64)
    parts = [slice(first, first + _STRIDE) for first in range(0, len(lower), _STRIDE)]
    inverses = [(part, np.linalg.inv(lower[part, part])) for part in parts]
    for part, inverse in inverses:
        found[part] = inverse @ (found[part] - lower[part, : part.start] @ found[: part.start])
    for part, inverse in reversed(inverses):
        found[part] = inverse.T @ (found[part] - lower[part.stop :, part].T @ found[part.stop :])
    return found
