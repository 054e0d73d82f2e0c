"""Fitting logistic regression, by L-BFGS with the features' main axes evened out.

An embedding's columns share a few strong factors, which cost plain L-BFGS most of its steps.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.probabilities import Floats, log_softmax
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
        """Divided by a guess at the loss's curvature in each direction."""
        curvatures = penalty + _CURVATURE * variances
        least, slopes = curvatures.min(), gradient[:, :-1]
        step = slopes / least + (slopes @ axes * (1 / curvatures - 1 / least)) @ axes.T
        return np.column_stack([step, gradient[:, -1] / _CURVATURE])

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


def _minimum(loss: Loss, evened: Callable[[Floats], Floats], values: Floats) -> Floats:
    height, gradient = loss(values)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MOST_STEPS):
        if not np.abs(gradient).max() > _TOLERANCE:
            break
        step = -_by_inverse_curvature(gradient, history, evened)
        for _ in range(30):
            lower, onward = loss(values + step)
            # A convex loss that still falls is lower, even where rounding hides it.
            if lower <= height + 1e-4 * np.vdot(gradient, step) or np.vdot(onward, step) <= 0:
                break
            step = step / 3
        else:
            break
        if np.vdot(step, onward - gradient) > 0:
            history = [*history[1 - _REMEMBERED :], (step, onward - gradient)]
        values, height, gradient = values + step, lower, onward
    return values


def _by_inverse_curvature(
    gradient: Floats, history: list[tuple[Floats, Floats]], evened: Callable[[Floats], Floats]
) -> Floats:
    """Nocedal's two loops, over earlier steps and the changes that they made in the gradient."""
    parts = []
    for step, change in reversed(history):
        parts.append(np.vdot(step, gradient) / np.vdot(step, change))
        gradient = gradient - parts[-1] * change
    found = evened(gradient)
    if history:
        step, change = history[-1]
        found *= np.vdot(step, change) / np.vdot(change, evened(change))
    for (step, change), part in zip(history, reversed(parts), strict=True):
        found += step * (part - np.vdot(change, found) / np.vdot(step, change))
    return found
