from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.covariance import empirical_covariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from xgboost import XGBClassifier, XGBRegressor

from engine.classifiers.heads import kernel
from engine.classifiers.layout import Layout
from engine.classifiers.registry import HEADS
from engine.errors import VoxlensError
from engine.evaluation.target import Target, TargetKind
from tests.classifiers.heads.planted import BINARY, NUMBER, TARGETS, THREE, cohort, fit, predict

every_target = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
FIVE = Target("y", TargetKind.CLASSES, tuple("abcde"))


def weighted(target):
    weights = np.random.default_rng(0).uniform(0.5, 1.5, 150)
    return replace(cohort(target, rows=150), weights=weights / weights.mean())


def ours(name, training, testing, **settings):
    head = HEADS[name](**settings)
    return predict(head, fit(head, training), testing)


def theirs(estimator, training, testing):
    estimator.fit(training.features, training.labels, sample_weight=training.weights)
    if training.target is NUMBER:
        return estimator.predict(testing.features)
    probabilities = estimator.predict_proba(testing.features)
    return probabilities[:, 1] if training.target is BINARY else probabilities


def scaled(training, testing):
    scaler = StandardScaler().fit(training.features)
    return scaler.transform(training.features), scaler.transform(testing.features)


@every_target
def test_the_forest_is_scikit_learns(target):
    training, testing = weighted(target), cohort(target, seed=1)
    kind = RandomForestRegressor if target is NUMBER else RandomForestClassifier
    expected = theirs(kind(random_state=0), training, testing)
    np.testing.assert_allclose(ours("forest", training, testing), expected, rtol=1e-5)


@every_target
def test_boosted_trees_are_xgboosts_even_on_a_threshold(target):
    training = weighted(target)
    # XGBoost splits at values that it saw, and uneven classes move its starting margin.
    training = training.within((training.labels > 0) | (np.arange(150) % 2 == 0))
    training = replace(training, weights=training.unit_weights)
    expected = theirs(XGBRegressor() if target is NUMBER else XGBClassifier(), training, training)
    np.testing.assert_allclose(ours("xgboost", training, training), expected, rtol=1e-4)


@pytest.mark.parametrize("shape", ["rbf", "linear"])
@pytest.mark.parametrize("target", [BINARY, FIVE], ids=["binary", "five"])
def test_the_svm_keeps_scikit_learns_margins_and_decisions(target, shape):
    training, testing = weighted(target), cohort(target, seed=1)
    seen, unseen = scaled(training, testing)
    machine = SVC(kernel=shape).fit(seen, training.labels, sample_weight=training.weights)
    head = HEADS["svm"](kernel=shape)
    parameters = fit(head, training)
    scores, expected = predict(head, parameters, testing), machine.decision_function(unseen)
    if target is BINARY:
        logits = np.log(scores / (1 - scores))
    else:
        logits, expected = np.log(scores / scores[:, :1]), expected - expected[:, :1]
    assert np.isclose(logits / parameters["sharpness"], expected, atol=0.02).mean() > 0.995


def test_the_svms_probabilities_come_true_as_often_as_they_say():
    def noisy(seed):
        drawn = cohort(BINARY, rows=900, speakers=30, seed=seed, layout=Layout((2,)))
        return replace(drawn, labels=np.where(np.arange(900) % 7, drawn.labels, 1 - drawn.labels))

    testing = noisy(1)
    scores = ours("svm", noisy(0), testing)
    right = np.mean((scores > 0.5) == testing.labels)
    assert np.maximum(scores, 1 - scores).mean() == pytest.approx(right, abs=0.05)


@pytest.mark.parametrize("shape", ["rbf", "linear"])
def test_without_standardising_the_svm_is_a_default_svr(shape):
    training, testing = weighted(NUMBER), cohort(NUMBER, seed=1)
    scores = ours("svm", training, testing, kernel=shape, standardise=False)
    np.testing.assert_allclose(scores, theirs(SVR(kernel=shape), training, testing), rtol=1e-3)


def test_a_search_that_stops_early_still_gives_the_largest_cs_answer():
    training = cohort(BINARY, rows=30, layout=Layout((60,)))
    seen, _ = scaled(training, training)
    gram, head = (seen @ seen.T).astype(float), HEADS["svm"](kernel="linear")
    solutions = head.solve(gram, training, list(np.logspace(-5, 5, 11)))
    assert solutions[-1] is solutions[-3]
    (direct,) = head.solve(gram, training, [1e5])
    np.testing.assert_allclose(solutions[-1].coefficients, direct.coefficients, atol=1e-4)


def test_kernel_ridge_is_scikit_learns():
    training, testing = weighted(NUMBER), cohort(NUMBER, seed=1)
    seen, unseen = scaled(training, testing)
    mean = np.average(training.labels, weights=training.weights)
    ridge = KernelRidge(0.3, kernel="rbf").fit(seen, training.labels - mean, training.weights)
    scores = ours("kernel-ridge", training, testing, penalty=0.3)
    np.testing.assert_allclose(scores, ridge.predict(unseen) + mean, rtol=1e-4)


class Raised:
    def fit(self, rows):
        self.covariance_ = empirical_covariance(rows) + 2 * np.eye(rows.shape[1])


@pytest.mark.parametrize("width", [12, 100])
def test_lda_is_scikit_learns_with_few_columns_or_many(width):
    training, testing = (cohort(THREE, 60, seed=seed, layout=Layout((width,))) for seed in (0, 1))
    # One speaker leaves nothing to calibrate on.
    training = replace(training, speakers=np.zeros(60))
    seen, unseen = scaled(training, testing)
    lda = LinearDiscriminantAnalysis("lsqr", covariance_estimator=Raised())
    expected = lda.fit(seen, training.labels).predict_proba(unseen)
    np.testing.assert_allclose(ours("lda", training, testing, shrinkage=2), expected, atol=1e-4)


def test_too_many_windows_for_a_kernel_are_refused(monkeypatch):
    monkeypatch.setattr(kernel, "MOST_WINDOWS", 100)
    with pytest.raises(VoxlensError, match="at most 100 training windows, and here are 240"):
        fit(HEADS["svm"](), cohort(BINARY))


@pytest.mark.parametrize(
    ("array", "value"),
    [
        ("children", 0),
        ("children", 10**6),
        ("columns", 12),
        ("columns", -1),
        ("roots", -1),
        ("thresholds", np.nan),
        ("classes", 7),
    ],
)
def test_a_tree_that_loops_or_points_outside_is_an_error(array, value):
    head, training = HEADS["forest"](trees=2), cohort(BINARY)
    parameters = fit(head, training)
    parameters[array][0] = value
    with pytest.raises(ValueError, match=r"malformed|not the target's"):
        predict(head, parameters, training)


def test_an_ensemble_is_the_weighted_mean_of_members_on_their_own_columns():
    training, testing = cohort(THREE), cohort(THREE, seed=1)
    members = [
        {"head": {"name": "linear"}, "encoder": 2, "weight": 3},
        {"head": {"name": "linear"}},
    ]
    second = [
        replace(part, features=part.features[:, 6:10], layout=Layout((4,)))
        for part in (training, testing)
    ]
    expected = 0.75 * ours("linear", *second) + 0.25 * ours("linear", training, testing)
    np.testing.assert_allclose(ours("ensemble", training, testing, members=members), expected)
    with pytest.raises(ValueError, match="asks for encoder 2, but the recipe names 1"):
        HEADS["ensemble"](members=members).check_encoders(1)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("svm", {"c": []}, "greater than 0, or a list"),
        ("svm", {"c": [1, float("inf")]}, "greater than 0, or a list"),
        ("mlp", {"patience": 0}, "give one learning_rate"),
        ("ensemble", {"members": [{"head": {"name": "ensemble"}}]}, "name is one of linear"),
        (
            "ensemble",
            {"members": [{"head": {"name": n}} for n in ("svm", "transformer")]},
            "frames",
        ),
    ],
)
def test_unworkable_settings_are_refused(name, settings, message):
    with pytest.raises(ValidationError, match=message):
        HEADS[name](**settings)
