from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from engine.evaluation.intervals import pooled_estimates
from engine.evaluation.paired import Rivals
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind

BINARY = Target("case", TargetKind.BINARY, ("no", "yes"))
AMOUNT = Target("amount", TargetKind.NUMBER)


def scored(target, speakers, labels, scores, held_out=True):
    folds = np.zeros(len(labels), dtype=np.int64)
    labels, scores = np.array(labels, float), np.array(scores, float)
    return ScoredCohort(target, np.array(speakers, str), labels, folds, scores, held_out=held_out)


def test_a_difference_of_mean_errors_is_the_paired_t_interval():
    labels, *errors = np.random.default_rng(0).normal(size=(4, 15)) * [[1], [3], [1], [2]]
    rivals = Rivals.of([scored(AMOUNT, range(15), labels, labels + e) for e in errors], "mae")
    assert rivals.order == np.argsort(np.abs(errors).mean(axis=1)).tolist()
    expected = stats.ttest_rel(np.abs(errors[0]), np.abs(errors[1])).confidence_interval()
    planned = rivals.difference(0, 1)
    assert (planned.low, planned.high) == pytest.approx(tuple(expected))
    # Tukey's tables give q = 3.70 for three means and 14 degrees of freedom; t is 2.145.
    picked = rivals.from_best(0)
    assert rivals.order[0] == 1
    stretch = (picked.high - picked.low) / (planned.high - planned.low)
    assert stretch == pytest.approx(3.70 / np.sqrt(2) / 2.145, abs=0.002)


def test_speakers_are_left_out_of_both_methods_at_once():
    random = np.random.default_rng(1)
    speakers, labels = np.arange(8).repeat(6), np.tile([0, 1], 24)
    one, other = labels + random.normal(size=48) + random.normal(size=(2, 48)) / 2
    cohorts = [scored(BINARY, speakers, labels, each, held_out=False) for each in (one, other)]

    def gap(rows):
        return roc_auc_score(labels[rows], one[rows]) - roc_auc_score(labels[rows], other[rows])

    variance = 7 * np.var([gap(speakers != each) for each in range(8)])
    found = Rivals.of(cohorts, "auc").difference(0, 1)
    assert found.value == pytest.approx(gap(speakers >= 0))
    assert found.high - found.value == pytest.approx(stats.t.ppf(0.975, 7) * np.sqrt(2 * variance))


def test_methods_that_never_differ_get_no_interval():
    cohort = scored(BINARY, range(10), [0, 1] * 5, [0, 1] * 5)
    found = Rivals.of([cohort, replace(cohort, scores=cohort.scores * 0.9)], "auc").from_best(1)
    assert found.value == 0
    assert np.isnan([found.low, found.high]).all()


@pytest.mark.parametrize(
    ("speakers", "labels", "scores", "metric", "value"),
    [
        # Each of two speakers is ranked perfectly, but one scores higher throughout.
        ("aabb", [0, 1, 0, 1], [0.1, 0.4, 0.5, 0.9], "auc", 0.75),
        ("aaabbb", [0, 1, 1] * 2, [0.1, 0.4, 0.0, 0.5, 0.9, 0.5], "auc", 0.5625),
        # Three speakers who happen to have one miss each.
        ("aabbcc", [0, 1] * 3, [0.1, 0.2] * 3, "accuracy", 0.5),
    ],
)
def test_an_interval_that_cannot_be_estimated_is_absent(speakers, labels, scores, metric, value):
    found = pooled_estimates(scored(BINARY, list(speakers), labels, scores))[metric]
    assert found.value == pytest.approx(value)
    assert np.isnan([found.low, found.high]).all()
