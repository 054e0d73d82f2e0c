"""Fitting logistic regression, by L-BFGS with the features' main axes evened out.

An embedding's columns share a few strong factors, which cost plain L-BFGS most of its steps.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.probabilities import log_softmax
from engine.evaluation.units import Floats
from engine.evaluation.vectors import Matrix, blocks

_TOLERANCE = 1e-5
"""Of the gradient's largest entry."""
_MOST_STEPS = 1000
_REMEMBERED = 20
_AXES = 32
_ROWS_FOR_AXES = 1024
_ROWS_IN_CACHE = 1024
_CURVATURE = 0.1
"""About what log loss has, on average over the rows, near a good fit."""

Loss = Callable[[Floats], tuple[float, Floats]]


def logistic_fits(
    standard: Matrix, codes: NDArray[np.intp], weights: Floats, penalties: Sequence[float]
) -> Iterator[tuple[Floats, Floats]]:
    """Slopes and intercepts with a row a class, for each penalty. Each starts from the last."""
    classes, shares = int(codes.max()) + 1, weights / weights.sum()
    # Of two classes, the first has no slopes of its own.
    fixed = int(classes == 2)
    actual = np.eye(classes)[codes]
    axes, variances = _main_axes(standard)

    def loss(values: Floats, penalty: float) -> tuple[float, Floats]:
        slopes, gradient = values[:, :-1], np.zeros_like(values)
        total, single = penalty * (slopes**2).sum() / 2, slopes.T.astype(np.float32)
        for rows, block in blocks(standard, _ROWS_IN_CACHE):
            logits = np.zeros((len(block), classes))
            logits[:, fixed:] = block @ single + values[:, -1]
            logs = log_softmax(logits)
            total -= (shares[rows] @ (logs * actual[rows])).sum()
            errors = (np.exp(logs) - actual[rows])[:, fixed:].T * shares[rows]
            gradient[:, :-1] += errors.astype(np.float32) @ block
            gradient[:, -1] += errors.sum(axis=1)
        gradient[:, :-1] += penalty * slopes
        return total, gradient

    def evened(gradient: Floats, penalty: float) -> Floats:
        """Divided by the root of a guess at the loss's curvature in each direction."""
        roots = np.sqrt(penalty + _CURVATURE * variances)
        least, slopes = roots.min(), gradient[:, :-1]
        step = slopes / least + (slopes @ axes * (1 / roots - 1 / least)) @ axes.T
        return np.column_stack([step, gradient[:, -1] / _CURVATURE**0.5])

    found = np.zeros((classes - fixed, standard.shape[1] + 1))
    for penalty in penalties:
        found = _minimum(partial(loss, penalty=penalty), partial(evened, penalty=penalty), found)
        every = np.pad(found, ((fixed, 0), (0, 0)))
        yield every[:, :-1], every[:, -1]


def _main_axes(standard: Matrix) -> tuple[Floats, Floats]:
    """Roughly, as columns, with the variance along each."""
    sample = np.asarray(standard[:: 1 + len(standard) // _ROWS_FOR_AXES])
    sketch = sample[:: 1 + len(sample) // (_AXES + 1)] @ sample.T @ sample
    basis = np.linalg.qr(sketch.T.astype(np.float64))[0]
    projected = sample @ basis.astype(np.float32)
    variances, turn = np.linalg.eigh((projected.T @ projected).astype(np.float64) / len(sample))
    return basis @ turn, variances.clip(0)


def _minimum(loss: Loss, evened: Callable[[Floats], Floats], start: Floats) -> Floats:
    """The search runs over a step from `start`, in coordinates that `evened` stretches."""
    from scipy.optimize import minimize

    def after(step: Floats) -> tuple[float, Floats]:
        height, gradient = loss(start + evened(step.reshape(start.shape)))
        return height, evened(gradient).ravel()

    options = {"gtol": _TOLERANCE, "ftol": 0, "maxiter": _MOST_STEPS, "maxcor": _REMEMBERED}
    found = minimize(after, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options)
    return start + evened(found.x.reshape(start.shape))
