"""Fitting a recipe's head to all of a cohort, for a model to keep."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples, training_weights
from engine.classifiers.features import layout_of
from engine.classifiers.protocol import Parameters
from engine.classifiers.recipe import Recipe
from engine.classifiers.uncertainty import score_spread
from engine.evaluation.target import Target, TargetKind

_ONE_HELD_OUT_IN = 4


@dataclass(frozen=True)
class Fitting:
    """`labels` and `speakers` have one entry a recording."""

    recipe: Recipe
    target: Target
    examples: Examples
    labels: NDArray[np.float64]
    speakers: NDArray[np.str_]
    seed: int

    def parameters(self, recordings: NDArray[np.bool_] | None = None) -> Parameters:
        examples = self.examples if recordings is None else self.examples.within(recordings)
        used = slice(None) if recordings is None else recordings
        weights = np.zeros(len(self.labels))
        weights[used] = training_weights(self.speakers[used], self.labels[used], self.target)
        owners = examples.recording
        return self.recipe.head.fit(
            examples.features,
            self.labels[owners],
            weights[owners] * examples.share,
            self.target,
            layout_of(self.recipe),
            self.speakers[owners],
            self.seed,
            recordings=owners,
        )

    def score_spread(self) -> float | None:
        """From a second fit that leaves some speakers out: on its own, a model seems too steady."""
        if self.target.kind is not TargetKind.BINARY or self.recipe.aggregate == "vote":
            return None
        negative = self.labels == 0
        people = np.random.default_rng(self.seed).permutation(np.unique(self.speakers[negative]))
        held_out = np.isin(self.speakers, people[::_ONE_HELD_OUT_IN])
        if len(np.unique(self.labels[~held_out])) < 2:
            return None
        tested = self.examples.within(held_out & negative)
        scores = self.recipe.head.predict(
            self.parameters(~held_out), tested.features, self.target, layout_of(self.recipe)
        )
        return score_spread(scores, self.speakers[tested.recording])
