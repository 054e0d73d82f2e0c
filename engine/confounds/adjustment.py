"""Least squares that takes out of a score or a label what the confounds explain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.evaluation.units import Floats, Indices, Mask, mean_by
from engine.evaluation.vectors import blocks

MOST_STEPS = 8
MOST_CELLS_WITH_STEPS = 6
STEP_EVIDENCE = 6.0
"""The F statistic that a step needs. It is low: a needless step costs a little power, but a
missed one lets a confound pass for the condition."""


@dataclass(frozen=True)
class Adjustment:
    """An intercept for each stratum, and further terms."""

    strata: Indices
    basis: Floats
    """(units, terms): orthonormal, and centred within every stratum."""

    @classmethod
    def of(cls, strata: Indices, terms: Sequence[Floats]) -> "Adjustment":
        return cls(strata, np.zeros((len(strata), 0))).with_terms(terms)

    def with_terms(self, terms: Sequence[Floats]) -> "Adjustment":
        """Terms that add nothing to those already there are dropped."""
        if not terms:
            return self
        columns = np.column_stack(terms)
        columns = self.residuals(columns / np.linalg.norm(columns, axis=0).clip(1e-300))
        # The triangles of blocks of rows have the same axes as the rows, and are found in cache.
        triangles = np.vstack([np.linalg.qr(block, mode="r") for _, block in blocks(columns)])
        _, lengths, axes = np.linalg.svd(triangles, full_matrices=False)
        directions = columns @ (axes[lengths > 1e-8].T / lengths[lengths > 1e-8])
        return replace(self, basis=np.hstack([self.basis, directions]))

    def residuals(self, values: Floats) -> Floats:
        """Of each column of (units, columns) values."""
        centred = values - mean_by(self.strata, values)[self.strata]
        if self.basis.size:
            centred -= self.basis @ (self.basis.T @ centred)
        return centred

    @property
    def freedom(self) -> int:
        return int(len(self.strata) - self.strata.max() - 1 - self.basis.shape[1])

    def stratum_leverage(self) -> Floats:
        return 1 / np.bincount(self.strata)[self.strata]

    def leverage(self) -> Floats:
        return self.stratum_leverage() + np.einsum("ut,ut->u", self.basis, self.basis)

    def with_steps(self, scores: Floats, numbers: Sequence[Floats], cells: Indices) -> "Adjustment":
        """Adds, one at a time, the jumps in a number that best explain the scores.

        No spline follows a jump. One may hold for everybody, in one cell, or on one side of an
        earlier jump. The labels play no part in the choice, so it cannot favour a verdict.
        """
        sizes = np.bincount(cells)
        largest = np.argsort(-sizes, kind="stable")[:MOST_CELLS_WITH_STEPS]
        regions = [np.ones(len(cells), dtype=bool)]
        regions += [cells == cell for cell in largest if 1 < sizes[cell] < len(cells)]
        orders = [np.argsort(number, kind="stable") for number in numbers]
        adjustment = self
        for _ in range(MOST_STEPS if numbers else 0):
            residuals = adjustment.residuals(scores)
            left = (residuals**2).sum()
            candidates = [
                (*adjustment._best_step(residuals, number, order[region[order]]), region)
                for number, order in zip(numbers, orders, strict=True)
                for region in regions
            ]
            gain, below, region = max(candidates, key=lambda candidate: candidate[0])
            if left < 1e-12 or gain * (adjustment.freedom - 1) <= STEP_EVIDENCE * (left - gain):
                break
            adjustment = adjustment.with_terms([(below & region).astype(float)])
            if len(numbers) > 1:
                regions += [below & region, ~below & region]
        return adjustment

    def _best_step(self, residuals: Floats, number: Floats, rows: Indices) -> tuple[float, Mask]:
        """The squares that the best step among rows, sorted by number, explains; and who is below.

        Running sums give every step's gain at once: its product with the residuals, squared, over
        the part of its length that the strata and the basis do not already hold.
        """
        strata = self.strata[rows]
        by_stratum = np.argsort(strata, kind="stable")
        earlier = np.empty(len(rows))
        grouped = strata[by_stratum]
        earlier[by_stratum] = np.arange(len(rows)) - np.searchsorted(grouped, grouped)
        held = self.basis[rows].cumsum(axis=0)
        length = (1 - (2 * earlier + 1) / np.bincount(self.strata)[strata]).cumsum()
        length -= np.einsum("ut,ut->u", held, held)
        usable = (np.diff(number[rows], append=np.inf) > 0) & (length > 1e-6)
        gains = (residuals[rows].cumsum(axis=0) ** 2).sum(axis=1) / np.where(usable, length, np.inf)
        best = gains.argmax()
        return float(gains[best]), number <= number[rows[best]]
