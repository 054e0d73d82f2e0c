"""Solving a Gram matrix with a raised diagonal."""

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.probabilities import Floats
from engine.errors import VoxlensError


def ridge_solution(gram: Floats, ridge: float | Floats, right: NDArray[np.floating]) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    raised = gram.copy()
    raised[np.diag_indices(len(gram))] += ridge
    try:
        # The transpose is the same matrix, in the order that LAPACK can overwrite.
        factor = cho_factor(raised.T, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError as error:
        raise VoxlensError(
            "The recipe's head cannot be fitted: its least penalty or shrinkage is too small for "
            "these features. Raise it."
        ) from error
    return cho_solve(factor, right, check_finite=False)
