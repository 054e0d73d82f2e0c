"""Load tasks against their easy twins, on unseen speakers: overall, by group and by task."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.classifiers.trial import Figures, Trial
from engine.confounds.confound import Confound
from engine.confounds.groups import group_tables
from engine.errors import VoxlensError
from engine.evaluation.estimate import Estimate
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.units import Units
from engine.files import PathLike
from engine.findings import Finding
from engine.phrases import counted
from engine.progress import Progress
from engine.reports.results import Results
from engine.study.categories import read_categories
from engine.study.column_names import is_sex
from engine.study.store.protocol_tiers import CONDITION, TASK
from engine.study.tables import Table
from engine.study.twin_tasks import LOAD, NO_TWIN, TwinTasks, without_takes
from engine.text import folded
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.models.trials import figures_of, folds_for, trial_of

FEWEST_PARTICIPANTS = 4
_NO_BASELINE = (
    "The study has no usable baseline, so it scores voices as they are, and is unlikely to survive "
    "another room or microphone."
)


def evaluate_twins(
    twins: TwinTasks, recipe: PathLike, seed: int, progress: Progress
) -> tuple[TwinTasks, Results, Trial]:
    """The twins come back without any pair of which a take could not be scored."""
    while True:
        _check_enough(twins)
        table, folds = twins.table(), folds_for(len(twins.participants))
        results = evaluate(
            table,
            target=CONDITION,
            positive=LOAD,
            confounds=_demographics(table),
            recipe=recipe,
            folds=folds,
            seed=seed,
            progress=progress,
        )
        reasons = dict(zip(results.exclusions["row"], results.exclusions["reason"], strict=True))
        lost = {row: why for row in twins.paired if (why := reasons.get(twins.whole.rows[row]))}
        if not lost:
            break
        # Only listening shows that a take has no speech. The embeddings are cached by now.
        twins = without_takes(twins, lost)

    tasks = twins.whole.take(twins.paired).texts(TASK)
    results = _with_tasks(results, tasks, seed)
    left_out = twins.left_out
    results = _with_losses(results, twins.whole, left_out)
    split = (
        "Leaving out one participant at a time"
        if folds == "loso"
        else f"{folds}-fold cross-validation by participant"
    )
    trial = trial_of(results, split)
    cautions = [*trial.cautions, *([_losses(len(left_out))] if left_out else [])]
    cautions += [] if twins.baselines else [_NO_BASELINE]
    extras = {"cautions": tuple(cautions), "tasks": _task_figures(results)}
    return twins, results, trial.model_copy(update=extras)


def _check_enough(twins: TwinTasks) -> None:
    if (found := len(twins.participants)) < FEWEST_PARTICIPANTS:
        reasons = (each for each in twins.left_out.values() if each != NO_TWIN)
        why = next((f" Some takes were left out: {each}" for each in reasons), "")
        raise VoxlensError(
            f"{twins.whole.path}: Training needs {FEWEST_PARTICIPANTS} participants with usable "
            f"takes of a load task and its easy twin, and the study has {found}. Record "
            f"{FEWEST_PARTICIPANTS - found} more.{why}"
        )


def _demographics(table: Table) -> list[str]:
    """Sex and age, where they are filled in and not the same for everyone."""
    sexes = [name for name in table.names if is_sex(name)]
    ages = [name for name in table.names if folded(name) == "age"]
    return [
        varied[0]
        for names in (sexes, ages)
        if (varied := [n for n in names if len(set(read_categories(table, n).values) - {None}) > 1])
    ]


def _with_tasks(results: Results, tasks: list[str], seed: int) -> Results:
    """Tasks join the report's groups. They are no confound, since each has both labels."""
    predictions = results.predictions.assign(**{TASK: tasks})
    scored = ScoredCohort(
        results.target,
        predictions["speaker"].to_numpy(np.str_),
        (predictions[CONDITION].map(folded) == LOAD).to_numpy(np.float64),
        predictions["fold"].to_numpy(np.int64) - 1,
        predictions["score"].to_numpy(np.float64),
    )
    by_task = [Confound.from_categories(TASK, list(tasks))]
    groups, _ = group_tables(Units.of_recordings(scored), by_task, held_out=False, seed=seed)
    groups = _stacked(results.assessment.groups, groups)
    assessment = replace(results.assessment, groups=groups)
    return replace(results, assessment=assessment, predictions=predictions)


def _task_figures(results: Results) -> dict[str, Figures]:
    groups = results.assessment.groups
    return {
        str(task): figures_of({r.metric: Estimate.in_row(r) for r in own.itertuples()})
        for task, own in groups[groups["confound"] == TASK].groupby("group")
    }


def _with_losses(results: Results, whole: Table, reasons: dict[int, str]) -> Results:
    if not reasons:
        return results
    lost = whole.take(reasons)
    listed = pd.DataFrame(
        {
            "row": lost.rows,
            "file": lost.texts("file"),
            "speaker": lost.texts("speaker"),
            "reason": list(reasons.values()),
        }
    )
    exclusions = _stacked(results.exclusions, listed).sort_values("row", ignore_index=True)
    return replace(
        results,
        exclusions=exclusions,
        counts=replace(results.counts, excluded=len(exclusions)),
        findings=(*results.findings, Finding("incomplete_twins", _losses(len(reasons)))),
    )


def _losses(count: int) -> str:
    return (
        f"Left out, since a task counts only where both twins are usable: {counted(count, 'take')}."
    )


def _stacked(*frames: pd.DataFrame) -> pd.DataFrame:
    """An empty frame would spoil the others' column types."""
    return pd.concat([frame for frame in frames if not frame.empty], ignore_index=True)
