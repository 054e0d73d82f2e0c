"""The verdict: the outcome of the test, the margin over the benchmark, and both in words."""

from collections.abc import Sequence

import numpy as np

from engine.confounds import independence
from engine.confounds.assessment import Outcome, Verdict
from engine.confounds.benchmark import Benchmark
from engine.confounds.confound import Confound
from engine.confounds.independence import Independence, Obstacle, conditional_independence
from engine.evaluation.estimate import Estimate
from engine.evaluation.intervals import half_width, variance_factor
from engine.evaluation.metrics import Jackknife, measure
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Units
from engine.phrases import counted, in_words

NO_TEST = "No test of the scores against the confounds was run."
RANKING_NOISE = 0.15
"""Even beside held-out scores the benchmark is cross-validated, and its order of the cells varies.
That adds about this share of its variance to the margin's, for each class that it ranks."""


def margin_over(benchmark: Benchmark, model: Units, held_out: bool) -> Estimate:
    """AUC less c-AUC, or c-RMSE less RMSE, with each speaker left out of both at once."""
    metric = benchmark.metrics[0]
    ours, theirs = measure(model)[metric], benchmark.mean(metric)
    sign = -1 if metric == "rmse" else 1
    margin = Jackknife(
        sign * (ours.value - theirs.value), ours.left_out - theirs.left_out, theirs.hidden_variance
    )
    variance = margin.variance() * variance_factor(held_out)
    if held_out and not benchmark.held_out and metric == "auc":
        variance += RANKING_NOISE * model.outcomes().shape[1] * theirs.variance()
    reach = half_width(metric, variance, model)
    low, high = margin.value - reach, margin.value + reach
    if metric == "auc":
        low, high = np.clip([low, high], -1, 1)
    return Estimate(margin.value, float(low), float(high))


def reach_verdict(
    cohort: ScoredCohort, confounds: Sequence[Confound], margin: Estimate | None, seed: int
) -> Verdict:
    if cohort.scores is None:
        sentence = "No scores were given, so this shows only what the confounds alone achieve."
        return Verdict(Outcome.NOT_SHOWN, None, None, sentence, NO_TEST)
    if not confounds:
        sentence = (
            "No confounds were given, so it is not shown that the model hears "
            f"{cohort.target.name} rather than who is speaking and where."
        )
        return Verdict(Outcome.NOT_SHOWN, None, margin, sentence, NO_TEST)
    test = conditional_independence(cohort, confounds, seed=seed)
    return Verdict(
        Outcome.BEYOND_CONFOUNDS if test.dependent else Outcome.NOT_SHOWN,
        test.p_value,
        margin,
        _sentence(test, cohort, confounds),
        NO_TEST if test.p_value is None else _method(test, cohort, confounds),
    )


def _sentence(test: Independence, cohort: ScoredCohort, confounds: Sequence[Confound]) -> str:
    target, names = cohort.target.name, in_words([confound.name for confound in confounds])
    speakers = counted(test.speakers, "speaker")
    if test.obstacle is Obstacle.TOO_FEW_SPEAKERS and test.speakers >= independence.FEWEST_SPEAKERS:
        counts = Units.tested_in(cohort).class_speakers
        sizes = [
            f"{count:,} with {name}"
            for name, count in zip(cohort.target.classes, counts, strict=True)
        ]
        sentence = (
            f"There are too few speakers in a class ({in_words(sizes)}) to tell {target} from "
            f"{names}: the test needs {independence.FEWEST_IN_A_CLASS} on each side"
        )
    elif test.obstacle is Obstacle.TOO_FEW_SPEAKERS:
        classes = f", with {independence.FEWEST_IN_A_CLASS} on each side"
        sentence = (
            f"There are too few speakers ({test.speakers}) to tell {target} from {names}: the test "
            f"needs {independence.FEWEST_SPEAKERS}"
            f"{'' if cohort.target.kind is TargetKind.NUMBER else classes}, or "
            f"{independence.FEWEST_WITH_BOTH_LABELS} who were each recorded with different labels"
        )
    elif test.obstacle is Obstacle.TOO_MANY_TERMS:
        sentence = f"There are too few speakers ({test.speakers}) who are alike in {names} to test"
    elif test.obstacle is Obstacle.LABEL_IS_CONFOUNDS:
        sentence = (
            f"In this cohort {target} follows {names} so closely that no model could be shown to "
            "hear one rather than the other"
        )
    elif test.obstacle is Obstacle.SCORE_IS_CONFOUNDS:
        sentence = f"The scores hold next to nothing beyond {names}"
    else:
        assert test.p_value is not None
        p_value = "p < 0.001" if test.p_value < 0.001 else f"p = {test.p_value:.3f}"
        claim = "The scores track" if test.dependent else "It is not shown that the scores track"
        sentence = f"{claim} {target} beyond what {names} can explain ({p_value}, {speakers})"
    if coarse := [confound.name for confound in confounds if confound.bands_only]:
        verb = "was" if len(coarse) == 1 else "were"
        sentence += f"; {in_words(coarse)} {verb} known only as bands, and so {verb} not ruled out"
    if test.incomplete:
        rows = counted(test.incomplete, "recording")
        sentence += f"; the test leaves out {rows} with a confound missing"
    return f"{sentence}."


def _method(test: Independence, cohort: ScoredCohort, confounds: Sequence[Confound]) -> str:
    categories = [confound.name for confound in confounds if confound.numbers is None]
    numbers = [confound.name for confound in confounds if confound.numbers is not None]
    terms = [f"the cells of {in_words(categories)}"] if categories else []
    if numbers:
        terms.append(f"natural splines in {in_words(numbers)}, with any steps found in the scores")
    compared = (
        "Score ranks and labels were centred within each speaker and, where a confound varied "
        "within speakers, regressed on"
        if test.within_speakers
        else "Each speaker's mean score rank and label were regressed on"
    )
    if test.refits:
        calibration = (
            f"It was ranked among {test.refits} repeats of the cross-validation, made with ridge "
            "regression on labels whose residuals had their signs flipped by speaker; the p-value "
            "is the larger of that rank's and the normal distribution's."
        )
    elif cohort.held_out:
        calibration = "It was referred to the normal distribution."
    else:
        calibration = (
            "It was divided by √2 to allow for cross-validation, and referred to the normal "
            "distribution."
        )
    parts = [
        "Independence of score and label given the confounds was tested with the generalised "
        f"covariance measure, one-sided at {independence.SIGNIFICANCE:.0%}.",
        f"{compared} {' and '.join(terms)}.",
        "The statistic was the sum of the products of the residuals over its standard error, with "
        "speakers as the unit.",
        calibration,
    ]
    if test.incomplete:
        parts.append("Recordings with a confound missing were left out of the test.")
    if cohort.weights is not None:
        parts.append("The test was unweighted.")
    return " ".join(parts)
