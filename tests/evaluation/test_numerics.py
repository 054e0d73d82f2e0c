"""The fits on an evaluation's path, against independent answers."""

import numpy as np
import pytest
from sklearn import linear_model

from engine.classifiers.heads.logistic import logistic_fits
from engine.classifiers.probabilities import softmax
from engine.errors import VoxlensError
from engine.evaluation import vectors
from engine.evaluation.ridge import Ridge, ridge_solution


@pytest.mark.parametrize("shape", [(70, 200), (2100, 45), (700, 650)])
def test_ridge_slopes_equal_scikit_learns(shape):
    random = np.random.default_rng(0)
    rows, outputs = random.standard_normal(shape, np.float32), random.normal(size=(shape[0], 3))
    for penalty, slopes in zip((2, 50), Ridge(rows).slopes(outputs, [2, 50]), strict=True):
        theirs = linear_model.Ridge(penalty, fit_intercept=False).fit(rows.astype(float), outputs)
        np.testing.assert_allclose(slopes, theirs.coef_, atol=1e-4)


@pytest.mark.parametrize("size", [5, 700])
def test_a_penalty_too_small_to_solve_with_is_explained(size):
    with pytest.raises(VoxlensError, match="Raise it"):
        ridge_solution(np.ones((size, size), np.float32), 1e-30, np.ones((size, 1)))


@pytest.mark.parametrize(("classes", "rows"), [(2, 40), (2, 1200), (4, 300)])
def test_logistic_fits_reach_scikit_learns_optimum(classes, rows):
    random = np.random.default_rng(0)
    codes, weights = np.arange(rows) % classes, random.uniform(0.2, 2, rows)
    factors = random.normal(size=(rows, 6)) + np.eye(6)[codes]
    features = factors @ random.normal(size=(6, 60)) / 2 + random.normal(size=(rows, 60)) / 2
    fits = logistic_fits(features.astype(np.float32), codes, weights, [10, 0.003])
    for penalty, (slopes, intercepts) in zip((10, 0.003), fits, strict=True):
        theirs = linear_model.LogisticRegression(C=1 / penalty, tol=1e-9, max_iter=5000)
        theirs.fit(features, codes, sample_weight=weights / weights.sum())
        ours = softmax(features @ slopes.T + intercepts)
        np.testing.assert_allclose(ours, theirs.predict_proba(features), atol=1e-3)


def test_a_matrix_read_in_blocks_holds_what_an_array_would(monkeypatch):
    monkeypatch.setattr(vectors, "MOST_HELD", 0)
    random = np.random.default_rng(0)
    whole = random.standard_normal((5000, 4), np.float32)
    parted = vectors.one_below_another(np.split(whole, np.unique(random.integers(1, 5000, 900))))
    assert isinstance(parted, vectors.Vectors)
    for rows in slice(3, None, 7), whole[:, 0] > 0, random.integers(5000, size=300):
        np.testing.assert_array_equal(np.asarray(parted[rows]), whole[rows])
    index, weights = random.permutation(5000) % 70, random.random(5000)
    expected = (np.eye(70)[index].T * weights) @ whole
    np.testing.assert_allclose(vectors.weighted_sums(index, weights, parted), expected, atol=1e-4)
    scales = vectors.column_scales(parted)
    np.testing.assert_allclose(scales, [whole.mean(axis=0), whole.std(axis=0)], atol=1e-5)
