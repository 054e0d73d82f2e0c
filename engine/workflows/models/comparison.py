"""Finished models on one cohort, and on the same speakers of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.classifiers.model import Model
from engine.classifiers.trial import Trial
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress, prefixed
from engine.reports.results import Results
from engine.study.study_tables import read_table_or_study
from engine.study.tables import Table
from engine.text import folded
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.evaluating.unheard_speakers import HEARD_IN_TRAINING
from engine.workflows.models.trials import folds_for, trial_of

ALL_HEARD = "It was trained on these speakers. Record new people to test it on."
_FEWEST_SHARED = 2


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
    """Test finished models on the speakers of a table or study that none of them was trained on.

    With too few such speakers, each has its own. One that cannot be tested gives its error.
    """
    whole = read_table_or_study(table, [file_column, speaker_column, target], target)
    speakers = [folded(each) for each in whole.texts(speaker_column)]

    def test(name: str, cohort: Table, count: int) -> Results | VoxlensError:
        try:
            return evaluate(
                cohort,
                target=target,
                positive=positive,
                confounds=confounds,
                model=models[name],
                folds=folds_for(count),
                file_column=file_column,
                speaker_column=speaker_column,
                progress=prefixed(progress, f"{name}: "),
            )
        except VoxlensError as error:
            return VoxlensError(ALL_HEARD) if HEARD_IN_TRAINING in str(error) else error

    outcomes = {name: test(name, whole, len(set(speakers))) for name in models}
    tested = {name: _scored(each) for name, each in outcomes.items() if isinstance(each, Results)}
    shared = set(speakers).intersection(*tested.values())
    if len(shared) >= _FEWEST_SHARED and any(own != shared for own in tested.values()):
        part = whole.take(row for row, speaker in enumerate(speakers) if speaker in shared)
        title = f"{whole.path.name} (speakers new to every model)"
        part = replace(part, path=whole.path.with_name(title))
        outcomes |= {name: test(name, part, len(shared)) for name in tested}
    return {
        name: trial_of(each, f"The finished model, tested on {each.cohort}")
        if isinstance(each, Results)
        else each
        for name, each in outcomes.items()
    }


def _scored(results: Results) -> set[str]:
    predictions = results.predictions
    return {folded(each) for each in predictions["speaker"][predictions["reason"] == ""]}
