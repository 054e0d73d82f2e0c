"""Gradient-boosted trees, with XGBoost's defaults."""

import json
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from engine.classifiers.heads.trees import Tree, leaf_sums, tree_arrays
from engine.classifiers.layout import Layout
from engine.classifiers.probabilities import for_every_class, learnt_classes, softmax
from engine.classifiers.protocol import Features, Head, Parameters, stored
from engine.classifiers.training import Training
from engine.evaluation.target import Target
from engine.evaluation.units import Floats


class XgboostHead(Head):
    name: str = "xgboost"
    rounds: Annotated[int, Field(ge=1, le=5000)] = 100
    depth: Annotated[int, Field(ge=1, le=32)] = 6
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.3
    bins: Annotated[int, Field(ge=2, le=1024)] = 256
    """Of each column's histogram. Fewer are quicker on a wide embedding."""

    def describe(self, target: Target) -> str:
        balanced = ", balanced classes" if target.classes else ""
        return (
            f"XGBoost ({self.rounds} rounds, depth {self.depth}, "
            f"learning rate {self.learning_rate:g}{balanced})"
        )

    def learn(self, training: Training) -> Parameters:
        import xgboost

        classes = len(training.classes)
        kind = xgboost.XGBClassifier if classes else xgboost.XGBRegressor
        fitted = kind(
            n_estimators=self.rounds,
            max_depth=self.depth,
            learning_rate=self.learning_rate,
            max_bin=self.bins,
        )
        features, labels = training.pooled, training.codes if classes else training.labels
        fitted.fit(features, labels, sample_weight=training.unit_weights)
        document = json.loads(fitted.get_booster().save_raw("json"))
        model = document["learner"]["gradient_booster"]["model"]
        # For two classes there is one margin, the second one's.
        outputs = np.eye(max(1, classes))[1 if classes == 2 else 0 :]
        pairs = zip(model["trees"], model["tree_info"], strict=True)
        arrays = tree_arrays([_tree(tree, outputs[output]) for tree, output in pairs])
        # Versions record the starting margin in different ways, so it is measured instead.
        margin = fitted.predict(features[:1], output_margin=True).reshape(1, -1) @ outputs
        start = margin - leaf_sums(arrays, features[:1], outputs.shape[1])
        return arrays | {"start": start[0], "classes": training.classes}

    def outputs(
        self, parameters: Parameters, features: Features, target: Target, layout: Layout
    ) -> Floats:
        classes = learnt_classes(parameters, target)
        count = max(1, len(classes))
        margins = leaf_sums(parameters, features, count) + stored(parameters, "start", count)
        return for_every_class(softmax(margins), classes, target) if target.classes else margins


def _tree(tree: dict[str, Any], output: Floats) -> Tree:
    children = np.column_stack([tree["left_children"], tree["right_children"]])
    # A leaf's value lies where a fork's condition would.
    conditions = np.array(tree["split_conditions"], dtype=np.float32)
    # XGBoost goes left only below the condition.
    thresholds = np.nextafter(conditions, np.float32(-np.inf))
    values = np.outer(np.where(children[:, 0] < 0, conditions, 0), output)
    return Tree(children, np.array(tree["split_indices"]), thresholds, values)
