import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.classifiers.examples import Examples, training_weights
from engine.classifiers.heads.linear import LinearHead
from engine.classifiers.layout import Layout
from engine.evaluation.target import Target, TargetKind

BINARY = Target("y", TargetKind.BINARY, ("0", "1"))
THREE = Target("y", TargetKind.CLASSES, ("a", "b", "c"))
NUMBER = Target("y", TargetKind.NUMBER)


@pytest.fixture
def features():
    random = np.random.default_rng(0)
    return (random.normal(5, 1, (200, 8)) * [1, 10, 0.1, 1, 1, 1, 1, 0]).astype(np.float32)


def ours(features, labels, target):
    head, layout, known = LinearHead(), Layout((8,)), labels[:150].astype(float)
    parameters = head.fit(features[:150], known, np.ones(150), target, layout, np.arange(150), 0)
    return head.predict(parameters, features[150:], target, layout)


@pytest.mark.parametrize(("target", "edges"), [(BINARY, [5]), (THREE, [4.5, 5.5])])
def test_probabilities_match_a_scikit_learn_pipeline(features, target, edges):
    labels = np.digitize(features[:, 0], edges)
    pipeline = make_pipeline(StandardScaler(), LogisticRegression(C=1 / (0.03 * 150)))
    expected = pipeline.fit(features[:150], labels[:150]).predict_proba(features[150:])
    expected = expected[:, 1] if target is BINARY else expected
    np.testing.assert_allclose(ours(features, labels, target), expected, atol=1e-3)


def test_amounts_match_a_scikit_learn_pipeline(features):
    labels = features[:, 0] * 3 + features[:, 1]
    expected = make_pipeline(StandardScaler(), Ridge(150)).fit(features[:150], labels[:150])
    np.testing.assert_allclose(
        ours(features, labels, NUMBER), expected.predict(features[150:]), 1e-4
    )


def test_a_class_unseen_in_training_keeps_its_column(features):
    labels = 2 * (features[:, 0] > 5)
    scores = ours(features, labels, THREE)
    assert scores[:, 1].max() < 1e-9
    assert (scores.argmax(axis=1) == labels[150:]).mean() > 0.85


def test_classes_count_equally_and_so_do_their_speakers():
    weights = training_weights(np.array(list("aaabac")), np.array([0, 0, 0, 0, 1, 1.0]), BINARY)
    np.testing.assert_allclose(weights, [1 / 6, 1 / 6, 1 / 6, 1 / 2, 1 / 2, 1 / 2])


def test_windows_average_back_to_their_recordings():
    shares = [np.array([0.25, 0.75]), np.array([1.0]), np.array([0.5, 0.5])]
    examples = Examples.of([(np.zeros((len(share), 1)), share) for share in shares])
    np.testing.assert_allclose(examples.by_recording(np.array([4, 8, 1, 2, 4.0])), [7, 1, 3])
    later = examples.within(np.array([False, True, True]))
    np.testing.assert_allclose(
        later.by_recording(np.array([[1, 0], [2, 0], [4, 2.0]])), [[1, 0], [3, 1]]
    )
