"""An evaluation boiled down to what a model card can carry, and finished models on one cohort."""

import math
from collections.abc import Iterator, Mapping, Sequence

from engine.classifiers.model import Model
from engine.classifiers.trial import Figures, Trial
from engine.confounds.groups import CHANCE, FEWEST_SPEAKERS
from engine.errors import VoxlensError
from engine.evaluation.estimate import Estimate
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.workflows.evaluate import HEARD_IN_TRAINING, evaluate

NOT_ABOVE_CHANCE = "It is not shown to beat chance on unseen speakers."
# A finding's own message may name participants and files, and a card travels.
_CAUTIONS = {
    "order_confounded": "The order of the tasks was not counterbalanced, so it may have learnt "
    "the time in the session rather than the load.",
    "many_excluded": "Many recordings could not be scored, and the figures leave them out.",
    "unsettled_conflicts": "The study had unsettled conflicts from imports or merges.",
    "unfiled_takes": "The study had takes that were not yet filed.",
    "duplicate_audio": "Some audio is in the cohort twice.",
    "same_voice_two_ids": "One voice may be in the cohort under two ids.",
    "channel_predicts_target": "The sound of the room alone predicts the label.",
    "confound_shift": "The confounds differ between the folds.",
    "group_at_chance": "Within at least one group of speakers it is no better than chance.",
}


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


def try_models(
    models: Mapping[str, Model],
    table: PathLike,
    *,
    target: str,
    positive: str | None = None,
    confounds: Sequence[str] = (),
    file_column: str = "file",
    speaker_column: str = "speaker",
    progress: Progress = ignore_progress,
) -> dict[str, Trial | VoxlensError]:
    """Test finished models on one table or study. One that cannot be tested does not stop the rest.

    Each is tested only on speakers that it was not trained on.
    """
    trials: dict[str, Trial | VoxlensError] = {}
    for name, model in models.items():
        try:
            results = evaluate(
                table,
                target=target,
                positive=positive,
                confounds=confounds,
                model=model,
                file_column=file_column,
                speaker_column=speaker_column,
                progress=_naming(name, progress),
            )
        except VoxlensError as error:
            trials[name] = error
        else:
            trials[name] = trial_of(results, f"The finished model, tested on {results.cohort}")
    return trials


def _naming(name: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)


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
