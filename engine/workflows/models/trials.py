"""An evaluation boiled down to what a model card can carry."""

import math
from collections.abc import Iterator, Mapping

from engine.classifiers.trial import Figures, Trial
from engine.confounds.groups import FEWEST_SPEAKERS
from engine.evaluation.estimate import Estimate
from engine.evaluation.metrics import CHANCE
from engine.reports.results import Results
from engine.workflows.evaluating.unheard_speakers import HEARD_IN_TRAINING

NOT_ABOVE_CHANCE = "It is not shown to beat chance on unseen speakers."
_MOST_LEFT_OUT_SINGLY = 10
_FOLDS = 5
# A finding's own message may name participants and files, and a card travels.
_CAUTIONS = {
    "order_confounded": "The order of the tasks was not counterbalanced, so the figures may "
    "reflect the time in the session rather than the load.",
    "many_excluded": "Many recordings could not be scored, and the figures leave them out.",
    "excluded_from_one_class": "Most of the recordings that could not be scored are of one class.",
    "unsettled_conflicts": "The study had unsettled conflicts from imports or merges.",
    "unfiled_takes": "The study had takes that were not yet filed.",
    "unchecked_turns": "Nobody checked some of the turns that were taken for the participant’s.",
    "duplicate_audio": "Some audio is in the cohort twice.",
    "same_voice_two_ids": "One voice may be in the cohort under two ids.",
    "common_voice": "Many of the cohort’s ids sound like one person.",
    "channel_predicts_target": "The sound of the room alone predicts the label.",
    "confound_shift": "The confounds differ between the folds.",
    "group_at_chance": "Within at least one group of speakers it is no better than chance.",
}


def folds_for(speakers: int) -> int | str:
    """A small lab cannot spare a fifth of its people from training."""
    return "loso" if speakers <= _MOST_LEFT_OUT_SINGLY else _FOLDS


def trial_of(results: Results, method: str) -> Trial:
    assessment = results.assessment
    return Trial(
        method=method,
        speakers=results.counts.speakers,
        figures=figures_of(assessment.metrics | assessment.benchmark),
        verdict=assessment.verdict.sentence,
        cautions=tuple(_cautions(results)),
        data_sha256=results.provenance.data_sha256,
    )


def figures_of(estimates: Mapping[str, Estimate]) -> Figures:
    def known(bound: float) -> float | None:
        return bound if math.isfinite(bound) else None

    return {
        name: (each.value, known(each.low), known(each.high))
        for name, each in estimates.items()
        if math.isfinite(each.value)
    }


def _cautions(results: Results) -> Iterator[str]:
    metrics = results.assessment.metrics
    if any(name in metrics and not metrics[name].low > level for name, level in CHANCE.items()):
        yield NOT_ABOVE_CHANCE
    kinds = dict.fromkeys(finding.kind for finding in results.findings)
    yield from (_CAUTIONS[kind] for kind in kinds if kind in _CAUTIONS)
    if (results.exclusions["reason"] == HEARD_IN_TRAINING).any():
        yield "Speakers that it was trained on were left out of the test."
    if results.counts.speakers < FEWEST_SPEAKERS:
        yield f"With fewer than {FEWEST_SPEAKERS} speakers, the figures are rough."
