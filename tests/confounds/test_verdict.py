from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.verdict_simulation.cohorts import Setting, signal_for, simulate
from engine.confounds.adjustment import Adjustment
from engine.confounds.assess import assess
from engine.confounds.independence import conditional_independence
from engine.evaluation.target import TargetKind
from tests.confounds.cohorts import category, people

pytestmark = pytest.mark.filterwarnings("error")
WITHIN = "within speakers"


def pass_rate(setting, cohorts):
    random = np.random.default_rng(0)
    drawn = (simulate(setting, random) for _ in range(cohorts))
    return np.mean([conditional_independence(s.cohort, s.confounds).dependent for s in drawn])


def verdict_of(setting):
    simulated = simulate(setting, np.random.default_rng(0))
    return assess(simulated.cohort, simulated.confounds).verdict


@pytest.mark.parametrize(
    "setting",
    [
        Setting(shape="curved", noise=0.3),
        Setting(shape="step", prevalence=0.1, noise=0),
        Setting(shape="two_numbers", noise=0.3),
        Setting(300, noise=0.1, age="20% missing"),
        Setting(20, 10, WITHIN, "room"),
        Setting(60, scores="own"),
    ],
    ids=str,
)
def test_a_score_that_knows_only_the_confounds_seldom_passes(setting):
    assert pass_rate(setting, 50) <= 0.12


@pytest.mark.parametrize("kind", TargetKind)
def test_a_real_effect_is_found(kind):
    assert pass_rate(Setting(signal=signal_for(0.72), kind=kind), 20) >= 0.85


def test_our_own_cross_validation_is_ranked_among_refits():
    verdict = verdict_of(Setting(scores="own", signal=1.1, age="20% missing"))
    assert verdict.outcome == "beyond_confounds"
    assert verdict.p_value in [rank / 200 for rank in range(1, 11)]
    assert "199 repeats" in verdict.method
    assert "with a confound missing" in verdict.sentence


def test_evidence_beyond_what_refits_can_show_takes_the_cautious_reading():
    verdict = verdict_of(Setting(scores="own", signal=2))
    assert verdict.p_value < 0.001
    assert "√2" in verdict.method


@pytest.mark.parametrize(("held_out", "z"), [(True, 8**0.5), (False, 2)])
def test_eight_speakers_are_enough_where_each_has_both_labels(held_out, z):
    # Eight equal covariances: their sum is √8 times their root sum of squares.
    speakers, labels = np.arange(16) // 2, np.arange(16) % 2
    cohort = people(labels, speakers + labels / 2, speakers=speakers, held_out=held_out)
    verdict = assess(cohort, [category("sex", speakers % 2)]).verdict
    assert verdict.outcome == "beyond_confounds"
    assert verdict.p_value == pytest.approx(stats.norm.sf(z))


def test_many_recordings_do_not_make_up_for_few_speakers():
    speakers = np.arange(8).repeat(30)
    cohort = people(speakers % 2, speakers % 2, speakers=speakers)
    verdict = assess(cohort, [category("sex", speakers // 4)]).verdict
    assert (verdict.outcome, verdict.p_value) == ("not_shown", None)
    assert "too few speakers (8)" in verdict.sentence


def test_a_label_that_is_the_confound_cannot_be_told_from_it():
    sex = np.arange(60) % 2
    verdict = assess(people(sex, sex + np.arange(60) / 100), [category("sex", sex)]).verdict
    assert verdict.outcome == "not_shown"
    assert "depression follows sex so closely" in verdict.sentence


def test_age_in_bands_is_not_ruled_out():
    sentence = verdict_of(Setting(signal=2, age="in bands")).sentence
    assert "age was known only as bands, and so was not ruled out" in sentence


def test_the_scale_of_the_scores_makes_no_difference():
    simulated = simulate(Setting(signal=0.3), np.random.default_rng(0))
    stretched = replace(simulated.cohort, scores=np.exp(20 * simulated.cohort.scores))
    first, second = (
        conditional_independence(cohort, simulated.confounds)
        for cohort in (simulated.cohort, stretched)
    )
    assert first == second


def test_without_confounds_the_test_is_close_to_mann_and_whitneys():
    labels = np.arange(400) % 2
    scores = np.random.default_rng(1).normal(size=400) + 0.3 * labels
    expected = stats.mannwhitneyu(scores[1::2], scores[::2], alternative="greater").pvalue
    ours = conditional_independence(people(labels, scores)).p_value
    assert stats.norm.isf(ours) == pytest.approx(stats.norm.isf(expected), rel=0.02)


def test_the_adjustment_equals_plain_least_squares():
    random = np.random.default_rng(0)
    strata, terms, values = np.arange(40) % 3, random.random((40, 2)), random.random((40, 1))
    design = np.column_stack([np.eye(3)[strata], terms])
    hat = design @ np.linalg.pinv(design)
    adjustment = Adjustment.of(strata, [terms, terms.sum(axis=1), strata == 1])
    assert adjustment.residuals(values) == pytest.approx(values - hat @ values)
    assert adjustment.leverage() == pytest.approx(np.diag(hat))
    assert adjustment.freedom == 35


def test_a_step_in_one_cell_is_found_exactly():
    age, sex = np.random.default_rng(0).uniform(20, 80, 100), np.arange(100) % 2
    scores = (age / 50 + (age > 47) * sex)[:, None]
    adjustment = Adjustment.of(sex, [age]).with_steps(scores, [age], sex)
    assert np.abs(adjustment.residuals(scores)).max() < 1e-9
