import numpy as np
import pytest
from scipy.optimize import check_grad
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from engine.classifiers.heads.departure import DepartureHead
from engine.classifiers.layout import Layout
from engine.classifiers.training import Training
from engine.classifiers.uncertainty import band_around, score_spread
from engine.evaluation.target import Target, TargetKind

TARGET, LAYOUT = Target("stress", TargetKind.BINARY, ("0", "1")), Layout((6,))


def rows(count=400):
    random = np.random.default_rng(0)
    return random.normal(size=(count, 6)).astype(np.float32), np.arange(count) // 4 % 2 * 1.0


def scores(head, features, labels, recordings=None):
    ones, people = np.ones(len(labels)), np.arange(len(labels))
    parameters = head.fit(features, labels, ones, TARGET, LAYOUT, people, 0, None, recordings)
    return head.predict(parameters, features, TARGET, LAYOUT)


def test_with_no_directions_it_is_logistic_regression():
    features, labels = rows()
    features[:, 0] += labels
    standard = StandardScaler().fit_transform(features)
    theirs = LogisticRegression(C=1 / (0.03 * len(labels)), tol=1e-8).fit(standard, labels)
    ours = scores(DepartureHead(directions=0), features, labels)
    np.testing.assert_allclose(ours, theirs.predict_proba(standard)[:, 1], atol=2e-3)


def test_it_learns_a_departure_to_either_side():
    features, labels = rows()
    features[:, 0] += 5 * labels * np.resize([1, -1], len(labels))
    for directions, least, most in [(0, 0.4, 0.62), (4, 0.95, 1)]:
        right = (scores(DepartureHead(directions=directions), features, labels) >= 0.5) == labels
        assert least < right.mean() <= most


def test_steadiness_prefers_what_holds_within_a_recording():
    features, labels = rows()
    recordings = np.arange(len(labels)) // 4
    features[:, 0] += labels
    features[:, 1] = np.repeat(features[::4, 1], 4) + labels
    wobble = [
        scores(DepartureHead(steadiness=each), features, labels, recordings).reshape(-1, 4).std(1)
        for each in (0, 3)
    ]
    assert wobble[1].mean() < wobble[0].mean() / 3


def test_the_gradient_is_the_losss():
    features, labels = rows(40)
    random, head = np.random.default_rng(1), DepartureHead(directions=2, steadiness=0.5)
    weights, recordings = random.uniform(0.5, 2, 40), np.arange(40) // 4
    training = Training(features, labels, weights, TARGET, LAYOUT, recordings, 0, None, recordings)
    loss, gradient = (
        lambda x, part=part: head._loss(x, features, training)[part] for part in (0, 1)
    )
    assert check_grad(loss, gradient, random.normal(size=19), epsilon=1e-3) < 0.01


def test_the_spread_is_within_speakers_and_the_band_holds_four_in_five():
    logits = np.array([-3.0, -1, 4, 6])
    spread = score_spread(1 / (1 + np.exp(-logits)), np.array(["a", "a", "b", "b"]))
    assert spread == pytest.approx(np.sqrt(2))
    assert score_spread(np.array([0.2, 0.7]), np.array(["a", "b"])) is None
    low, high = band_around(0.5, 1.5)
    drawn = 1 / (1 + np.exp(-np.random.default_rng(0).normal(0, 1.5, 20_000)))
    assert ((low < drawn) & (drawn < high)).mean() == pytest.approx(0.8, abs=0.01)
