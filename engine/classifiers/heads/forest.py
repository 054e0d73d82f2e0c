"""A random forest, with scikit-learn's defaults."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from engine.classifiers.heads.trees import DEEPEST, Tree, leaf_sums, tree_arrays
from engine.classifiers.layout import Layout
from engine.classifiers.probabilities import for_every_class, learnt_classes
from engine.classifiers.protocol import Features, Head, Parameters
from engine.classifiers.training import Training
from engine.evaluation.target import Target
from engine.evaluation.units import Floats
from engine.parallel import usable_cores


class ForestHead(Head):
    name: str = "forest"
    trees: Annotated[int, Field(ge=1, le=5000)] = 100
    depth: Annotated[int, Field(ge=1, le=DEEPEST)] = DEEPEST
    columns: Literal["default", "sqrt", "all"] = "default"
    """How many a split chooses among. The default is sqrt for classes, and all for an amount."""

    def describe(self, target: Target) -> str:
        balanced = ", balanced classes" if target.classes else ""
        return f"A random forest ({self.trees} trees{balanced})"

    def learn(self, training: Training) -> Parameters:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        kind = RandomForestClassifier if training.target.classes else RandomForestRegressor
        forest = kind(self.trees, max_depth=self.depth, n_jobs=usable_cores())
        forest.set_params(random_state=training.seed % 2**32)
        if self.columns != "default":
            forest.set_params(max_features="sqrt" if self.columns == "sqrt" else None)
        forest.fit(training.pooled, training.labels, sample_weight=training.unit_weights)
        trees = [
            Tree(
                np.column_stack([tree.children_left, tree.children_right]),
                tree.feature,
                tree.threshold,
                tree.value[:, 0],
            )
            for tree in (estimator.tree_ for estimator in forest.estimators_)
        ]
        return tree_arrays(trees) | {"classes": training.classes}

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> Floats:
        classes = learnt_classes(parameters, target)
        sums = leaf_sums(parameters, features, max(1, len(classes)))
        if not target.classes:
            return sums / len(parameters["roots"])
        return for_every_class(sums / sums.sum(axis=1, keepdims=True), classes, target)
