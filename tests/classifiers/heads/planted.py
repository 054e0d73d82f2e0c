"""Cohorts of made-up features, in which three encoders each carry part of the label."""

from dataclasses import replace

import numpy as np

from engine.classifiers.frames import Frames
from engine.classifiers.layout import Layout
from engine.classifiers.registry import HEADS
from engine.classifiers.training import Training
from engine.evaluation.target import Target, TargetKind

BINARY = Target("y", TargetKind.BINARY, ("0", "1"))
THREE = Target("y", TargetKind.CLASSES, ("a", "b", "c"))
NUMBER = Target("y", TargetKind.NUMBER)
TARGETS = {"binary": BINARY, "three": THREE, "number": NUMBER}
LAYOUT = Layout((6, 4, 2))
_BRIEF = {"epochs": 8, "learning_rate": 0.01, "batch": 64}
_SETTINGS = {
    "linear": {"l2": [0.01, 1], "ridge": [0.01, 1]},
    "lda": {},
    "departure": {},
    "linear-or-lda": {},
    "svm": {"c": [0.1, 1], "inner_folds": 3},
    "kernel-ridge": {},
    "forest": {"trees": 20},
    "xgboost": {"rounds": 15},
    "mlp": _BRIEF | {"units": 32, "learning_rate": [0.001, 0.01]},
    "transformer": _BRIEF | {"units": 16, "epochs": 6},
    "fcn": _BRIEF,
    "cnn": _BRIEF | {"filters": 8, "units": 16},
    "ensemble": {"members": [{"head": {"name": "lda"}, "encoder": 2}, {"head": {"name": "svm"}}]},
}


def quick(name, **settings):
    return HEADS[name].model_validate(_SETTINGS[name] | settings)


def cohort(target, rows=240, speakers=12, seed=0, layout=LAYOUT):
    random = np.random.default_rng(seed)
    people = np.arange(rows) % speakers
    if target.classes:
        labels = random.permutation(np.arange(rows) % len(target.classes))
        signal = np.eye(len(target.classes))[labels] * 1.6
    else:
        signal = random.normal(size=(rows, 1))
        labels = 300 + 50 * signal[:, 0]
    features = signal[:, np.arange(layout.width) % signal.shape[1]]
    features += random.normal(size=features.shape)
    features += random.normal(0, 0.3, (speakers, layout.width))[people]
    features = (features * np.geomspace(0.1, 10, layout.width) + 5).astype(np.float32)
    names = np.array([f"p{person}" for person in people])
    return Training(features, labels.astype(float), np.ones(rows), target, layout, names, 0, None)


def as_heard_by(head, training):
    if not head.framewise or isinstance(training.features, Frames):
        return training
    layout = replace(training.layout, frames=True)
    return replace(training, features=Frames.single(training.features), layout=layout)


def fit(head, training):
    return head.fit(**vars(as_heard_by(head, training)))


def predict(head, parameters, testing):
    testing = as_heard_by(head, testing)
    return head.predict(parameters, testing.features, testing.target, testing.layout)


def skill(scores, testing):
    """0 at chance and 1 when perfect: accuracy above chance, or variance explained."""
    labels, classes = testing.labels, len(testing.target.classes)
    if not classes:
        return 1 - np.mean((scores - labels) ** 2) / labels.var()
    decisions = scores > 0.5 if classes == 2 else scores.argmax(axis=1)
    return (np.mean(decisions == labels) - 1 / classes) / (1 - 1 / classes)
