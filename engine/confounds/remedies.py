"""Three ways to take the confounds' help away from a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from engine.confounds.cells import cross, split_rows
from engine.confounds.confound import Confound
from engine.evaluation.target import Target
from engine.evaluation.units import Floats, Indices, Mask, divide, mean_by, renumber, varies_within
from engine.evaluation.vectors import Matrix, blocks, changed

_MATCHED_AT_ONCE = 500
"""Finding the best pairs takes cubic time, so a large cell is matched in random parts."""


class Remedy(StrEnum):
    REWEIGHT = "reweight"
    MATCH = "match"
    REMOVE = "remove"


def label_classes(labels: Floats, target: Target) -> Indices:
    """What to balance: the classes, or the thirds of a numeric target."""
    if target.classes:
        return renumber(labels)
    return renumber(np.searchsorted(np.quantile(labels, [1 / 3, 2 / 3]), labels))


def reweighting(classes: Indices, confounds: Sequence[Confound], weights: Floats) -> Floats:
    """Factors for `weights` that give every cell the same mix of classes.

    A cell that lacks a class gets 0: nobody in it has anyone to be compared with.
    """
    cells = cross(confounds, len(classes))
    mass = np.zeros((cells.max() + 1, classes.max() + 1))
    np.add.at(mass, (cells, classes), weights)
    mass[(mass == 0).any(axis=1)] = 0
    balanced = mass.sum(axis=1, keepdims=True) * divide(mass.sum(axis=0), mass.sum())
    return np.nan_to_num(np.divide(balanced, mass, out=np.zeros_like(mass), where=mass > 0))[
        cells, classes
    ]


def matching(
    classes: Indices, confounds: Sequence[Confound], speakers: NDArray[np.str_], seed: int
) -> Mask:
    """As many of each class in every cell, as close as can be in the numeric confounds.

    People are matched where each has one label and one cell, and recordings otherwise.
    """
    people, cells = renumber(speakers), cross(confounds, len(classes))
    whole = not (varies_within(people, classes) | varies_within(people, cells)).any()
    unit = people if whole else np.arange(len(classes))
    first = np.unique(unit, return_index=True)[1]
    numbers = [_standardised(c.numbers, c.numbers) for c in confounds if c.numbers is not None]
    places = mean_by(unit, np.column_stack([np.zeros(len(unit)), *numbers]))
    random, chosen = np.random.default_rng(seed), np.zeros(len(first), dtype=np.bool_)
    for members in split_rows(cells[first]):
        shuffled = random.permutation(members)
        by_class = [shuffled[classes[first[shuffled]] == each] for each in np.unique(classes)]
        rarest = min(by_class, key=len)
        for candidates in by_class if len(rarest) else ():
            chosen[_nearest(candidates, rarest, places)] = True
    return chosen[unit]


def _nearest(candidates: Indices, anchors: Indices, places: Floats) -> Indices:
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    parts = -(-len(anchors) // _MATCHED_AT_ONCE)
    pairs = zip(np.array_split(anchors, parts), np.array_split(candidates, parts), strict=True)
    return np.concatenate(
        [some[linear_sum_assignment(cdist(places[own], places[some]))[1]] for own, some in pairs]
    )


@dataclass(frozen=True)
class ConfoundRemoval:
    """What the confounds predict of each feature, learnt from training recordings alone."""

    terms: Floats
    """A row for every recording, trained on or not."""
    slopes: Floats

    @classmethod
    def fit(
        cls,
        confounds: Sequence[Confound],
        features: Matrix,
        recording: Indices,
        weights: Floats,
    ) -> "ConfoundRemoval":
        """`features` are the training windows, and `recording` says whose each one is."""
        columns = []
        for confound in confounds:
            if confound.numbers is None:
                columns += list(confound.codes == np.arange(len(confound.groups))[:, None])
            else:
                standard = _standardised(confound.numbers, confound.numbers[recording])
                columns += [standard, standard**2, ~confound.known()]
        terms = np.column_stack(columns).astype(float)
        terms -= np.average(terms[recording], axis=0, weights=weights)
        weighted = terms[recording].T * weights
        inverse = np.linalg.pinv(weighted @ terms[recording], rtol=1e-10)
        return cls(terms, inverse @ sum(weighted[:, rows] @ x for rows, x in blocks(features)))

    def cleaned(self, features: Matrix, recording: Indices) -> Matrix:
        terms, slopes = self.terms.astype(np.float32), self.slopes.astype(np.float32)
        return changed(features, lambda block, rows: block - terms[recording[rows]] @ slopes)


def _standardised(values: Floats, reference: Floats) -> Floats:
    """0 where missing. Values beyond the reference count as its ends, since curves run wild."""
    known = reference[np.isfinite(reference)]
    if not len(known):
        return np.zeros(len(values))
    inside = np.clip(values, known.min(), known.max())
    return np.nan_to_num(divide(inside - known.mean(), known.std()))
