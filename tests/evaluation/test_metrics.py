import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from engine.evaluation.auc import auc
from engine.evaluation.intervals import pooled_estimates
from engine.evaluation.metrics import measure, measure_resampled
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Units
from tests.confounds.cohorts import TARGETS, people

pytestmark = pytest.mark.filterwarnings("error")


def by_scikit_learn(kind, labels, scores, weights):
    given = {"sample_weight": weights}
    if kind is TargetKind.NUMBER:
        (ours, shared), (_, theirs) = np.cov(labels, scores, aweights=weights, ddof=0)
        bias = np.average(scores - labels, weights=weights)
        return {
            "rmse": metrics.root_mean_squared_error(labels, scores, **given),
            "mae": metrics.mean_absolute_error(labels, scores, **given),
            "ccc": 2 * shared / (ours + theirs + bias**2),
        }
    binary = kind is TargetKind.BINARY
    called = scores >= 0.5 if binary else scores.argmax(axis=1)
    return {
        "auc": metrics.roc_auc_score(labels if binary else np.eye(3)[labels], scores, **given),
        "uar": metrics.balanced_accuracy_score(labels, called, **given),
        "accuracy": metrics.accuracy_score(labels, called, **given),
        "f1": metrics.f1_score(labels, called, average="binary" if binary else "macro", **given),
    }


@pytest.mark.parametrize("kind", TargetKind)
@settings(max_examples=8)
@given(seed=st.integers(0, 999))
def test_metrics_equal_scikit_learns_whole_less_a_speaker_and_resampled(kind, seed):
    random = np.random.default_rng(seed)
    speakers = np.arange(8).repeat(6)
    labels = np.arange(48) % (2 if kind is TargetKind.BINARY else 3)
    scores = random.random((48, 3) if kind is TargetKind.CLASSES else 48).round(1)
    weights = random.uniform(0.2, 3, 48)
    cohort = ScoredCohort(
        TARGETS[kind], speakers.astype(str), labels, speakers * 0, scores, weights=weights
    )
    units = Units.of_recordings(cohort)
    draws = np.bincount(random.integers(8, size=8), minlength=8)
    figures, resampled = measure(units), measure_resampled(units, draws[:, None])
    # With many more resamples than speakers, the AUC is found another way.
    often = measure_resampled(units, np.tile(draws[:, None], 70))
    for ours, times in [
        ({name: figure.value for name, figure in figures.items()}, 1),
        ({name: figure.left_out[3] for name, figure in figures.items()}, speakers != 3),
        ({name: figure[0] for name, figure in resampled.items()}, draws[speakers]),
        ({name: figure[-1] for name, figure in often.items()}, draws[speakers]),
    ]:
        expected = by_scikit_learn(kind, labels, scores, weights * times)
        assert {name: ours[name] for name in expected} == pytest.approx(expected)


def test_auc_by_hand():
    # Of the four pairs, the case wins three and ties one.
    assert auc([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9]) == 3.5 / 4
    assert auc([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9], [1, 3, 1, 1]) == 6.5 / 8
    assert np.isnan(auc([1, 1], [0.2, 0.4]))
    assert np.isnan(auc([], []))


def test_a_person_with_one_label_counts_once():
    speakers = np.array(list("aaaabcd"))
    labels, scores = np.array([1, 1, 1, 1, 1, 0, 0.0]), np.array([9, 9, 9, 1, 2, 3, 1]) / 10
    cohort = ScoredCohort(TARGETS[TargetKind.BINARY], speakers, labels, np.zeros(7, int), scores)
    figures = pooled_estimates(cohort)
    assert (figures["auc"].value, figures["accuracy"].value) == (0.75, 0.75)


def test_copying_recordings_does_not_narrow_an_interval():
    random = np.random.default_rng(0)
    cohort = people(np.arange(40) % 2, random.random(40))
    assert (
        pooled_estimates(cohort.take(np.arange(40).repeat(30)))["auc"]
        == pooled_estimates(cohort)["auc"]
    )


def test_the_auc_interval_is_close_to_delongs():
    labels = np.arange(600) % 3 == 0
    scores = labels + np.random.default_rng(0).normal(size=600)
    wins = scores[labels][:, None] > scores[~labels]
    error = np.hypot(stats.sem(wins.mean(axis=0)), stats.sem(wins.mean(axis=1)))
    ours = pooled_estimates(people(labels, scores))["auc"]
    assert ours.high - ours.low == pytest.approx(2 * 1.96 * error, rel=0.02)
    cautious = pooled_estimates(people(labels, scores, held_out=False))["auc"]
    assert cautious.high - cautious.low == pytest.approx(2 * 1.96 * error * 2**0.5, rel=0.02)


def test_perfect_figures_still_have_intervals():
    labels = np.arange(20) % 2
    figures = pooled_estimates(people(labels, labels))
    wilson = stats.binomtest(10, 10).proportion_ci(method="wilson")
    assert figures["sensitivity"].low == pytest.approx(wilson.low)
    assert 0.7 < figures["auc"].low < figures["auc"].value == figures["auc"].high == 1


def test_a_large_mean_costs_a_numeric_target_no_digits():
    labels = np.arange(30.0)
    near, far = (people(labels + at, labels * 0.5 + at, TargetKind.NUMBER) for at in (0, 1e9))
    for name, figure in pooled_estimates(far).items():
        assert figure.value == pytest.approx(pooled_estimates(near)[name].value)
