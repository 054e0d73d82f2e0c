import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from engine.classifiers.examples import Examples
from engine.classifiers.heads.linear import LinearHead
from engine.confounds.confound import Confound
from engine.confounds.remedies import ConfoundRemoval, Remedy, matching, reweighting
from engine.evaluation.target import Target, TargetKind
from engine.progress import ignore_progress
from engine.workflows.evaluating.cross_validation import CrossValidation
from engine.workflows.evaluating.remedies import try_remedies

ROWS = st.lists(st.tuples(st.integers(0, 1), st.sampled_from("abc")), min_size=2, max_size=40)


def site_of(values):
    return [Confound.from_categories("site", list(values))]


def test_reweighting_by_hand():
    # Site c has no controls and drops out. The rest is half cases, and a has 3 of 4.
    factors = reweighting(np.array([1, 1, 1, 0, 1, 0, 0, 0, 1]), site_of("aaaabbbbc"), np.ones(9))
    np.testing.assert_allclose(factors, [2 / 3] * 3 + [2, 2] + [2 / 3] * 3 + [0])


@given(ROWS)
def test_after_either_remedy_every_cell_has_the_same_share_of_cases(rows):
    labels, sites = map(np.array, zip(*rows, strict=True))
    people = np.arange(len(rows)).astype(str)
    for weights in (
        reweighting(labels, site_of(sites), np.ones(len(rows))),
        matching(labels, site_of(sites), people, 0).astype(float),
    ):
        shares = [
            np.average(labels[sites == site], weights=weights[sites == site])
            for site in set(sites[weights > 0])
        ]
        assert shares == pytest.approx(shares[:1] * len(shares))


def test_matching_takes_the_nearest_ages_and_whole_people():
    ages = np.repeat([30, 50, 31, 40, 49, 70], 2)
    age = Confound.from_numbers("age", ages, [100])
    kept = matching(np.repeat([1, 1, 0, 0, 0, 0], 2), [age], ages.astype(str), 0)
    assert ages[kept].tolist() == [30, 30, 50, 50, 31, 31, 49, 49]


def test_removal_is_a_regression_fitted_on_the_training_rows_alone():
    random = np.random.default_rng(0)
    ages, sites = np.r_[20, 80, random.uniform(20, 80, 98)], random.choice(list("ab"), 100)
    features = (random.normal(size=(100, 3)) + ages[:, None] / 10).astype(np.float32)
    confounds = [Confound.from_numbers("age", ages), *site_of(sites)]
    removal = ConfoundRemoval.fit(confounds, features[:60], np.arange(60), np.ones(60))
    design = np.column_stack([ages, ages**2, sites == "a"])
    explained = LinearRegression().fit(design[:60], features[:60]).predict(design[60:])
    np.testing.assert_allclose(
        removal.cleaned(features[60:], np.arange(60, 100)),
        features[60:] - explained + features[:60].mean(axis=0),
        atol=1e-3,
    )


@pytest.mark.parametrize(("signal", "expected"), [(0, 0.5), (1.5, 0.85)])
def test_each_remedy_takes_away_the_confound_and_leaves_a_real_signal(signal, expected):
    random, size = np.random.default_rng(0), 1500
    female = random.random(size) < 0.5
    labels = (random.random(size) < np.where(female, 0.8, 0.2)).astype(float)
    features = random.normal(size=(size, 5)) + np.outer(female, [4, 0, 0, 0, 0])
    features[:, 1] += signal * labels
    examples = Examples(features.astype(np.float32), np.arange(size), np.ones(size))
    target, people = Target("y", TargetKind.BINARY, ("0", "1")), np.arange(size).astype(str)
    folds = np.arange(size) % 5
    validation = CrossValidation(LinearHead(), target, people, labels, folds, examples, examples)
    sex = [Confound.from_numbers("sex", female)]
    tried = try_remedies(
        list(Remedy), validation.run(), sex, validation, range(size), 0, ignore_progress
    )
    figures = tried.figures.query("metric == 'auc'").set_index("remedy")
    assert figures["value"]["none"] > 0.77
    assert figures["value"][["reweight", "match"]].tolist() == pytest.approx(
        [expected] * 2, abs=0.06
    )
    # Removal takes with it the part of a real signal that follows sex.
    assert figures["value"]["remove"] == pytest.approx(min(expected, 0.75), abs=0.06)
    assert figures["benchmark"].tolist() == pytest.approx([0.8, 0.5, 0.5, 0.8], abs=0.02)
    kept = pd.crosstab(female, labels, tried.weights["match"], aggfunc="sum")
    assert kept[0.0].tolist() == kept[1.0].tolist()
