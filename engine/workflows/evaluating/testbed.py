"""The rows and folds on which any number of recipes are then tested alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples
from engine.classifiers.features import layout_of
from engine.classifiers.model import Model, Scorer, recipe_of
from engine.classifiers.recipe import Recipe
from engine.confounds.confound import Confound
from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.files import PathLike, check_outputs
from engine.findings import Finding
from engine.progress import Progress, ignore_progress
from engine.study.cohort import Cohort
from engine.study.confound_columns import parse_specs, read_confounds
from engine.study.fold_columns import choose_folds, development_rows, usual_folds
from engine.study.recordings import Columns, Recording
from engine.study.row_choice import Where, conditions_in_words, parse_where
from engine.study.tables import Table
from engine.workflows.evaluating.cross_validation import CrossValidation
from engine.workflows.evaluating.leaks import Leaks, find_leaks, sealed_folds
from engine.workflows.evaluating.remembered import remembered
from engine.workflows.evaluating.unheard_speakers import without_heard_speakers
from engine.workflows.listening.heard_cohort import HeardCohort, hear, read_recorded_cohort
from engine.workflows.listening.readiness import check_obtainable, prepare_encoders
from engine.workflows.training_examples import training_examples


@dataclass(frozen=True)
class Testbed:
    """`folds`, `people`, `development` and each confound have one entry a kept row."""

    listed: Cohort
    """Before any audio was heard."""
    heard: HeardCohort
    """Less every row that any of the scorers cannot score."""
    leaks: Leaks
    folds: NDArray[np.int64]
    people: NDArray[np.str_]
    """Ids that share a voice or a recording have one name here."""
    development: NDArray[np.bool_] | None
    confounds: list[Confound]
    confound_columns: list[str]
    findings: Sequence[Finding]
    settings: dict[str, object]
    seed: int


@dataclass(frozen=True)
class Run:
    """One scorer on a testbed. It holds every embedding, so keep only what you need of it."""

    scorer: Scorer
    heard: HeardCohort
    examples: Examples
    scored: ScoredCohort
    validation: CrossValidation | None
    """What made the scores, unless a finished model did."""


def prepare_testbed(
    table: PathLike | Table,
    scorers: Sequence[Scorer],
    *,
    target: str,
    confounds: str | Sequence[str] = (),
    folds: int | str | None = None,
    split: str | None = None,
    where: Where = (),
    positive: str | None = None,
    columns: Columns,
    seed: int = 0,
    outputs: Sequence[Path] = (),
    progress: Progress = ignore_progress,
) -> Testbed:
    """`outputs` are the files that will be written, so that a clash shows before the slow work."""
    specs, conditions = parse_specs(confounds), parse_where(where)
    named = [spec.column for spec in specs]
    like = next((each.card.target for each in scorers if isinstance(each, Model)), None)
    cohort, recordings = read_recorded_cohort(
        table, columns, target, positive, named, like, conditions
    )
    # Faults in the table should show now, not after the audio has been read.
    read_confounds(cohort, specs)
    if folds is None and split is None:
        usual = {each.evaluation for each in scorers if isinstance(each, Recipe)}
        folds, split = usual_folds(cohort.table, [(each.folds, each.split) for each in usual])
    folds = 5 if folds is None else folds
    choose_folds(cohort, folds, split, seed)
    if outputs:
        check_outputs(outputs, [cohort.table.path, *(each.path for each in recordings)])
    ways = {_way(each, cohort): each for each in scorers}
    recipes = [recipe_of(each) for each in scorers]
    # One recipe is prepared as it listens, once its first files have proved readable.
    if recipes[1:]:
        prepare_encoders(recipes, progress)
    check_obtainable(recipes)

    listed = without_heard_speakers(cohort, table, scorers, progress)
    each_heard = [_hear(listed, recordings, each, progress) for each in ways.values()]
    heard = _scorable_by_all(each_heard, seed)
    leaks = find_leaks(heard, progress)
    heard, fold_of, people = sealed_folds(heard, leaks, folds, split, seed)
    known, findings = read_confounds(heard.cohort, specs)
    development = development_rows(heard.cohort, split, seed, people)
    settings: dict[str, object] = {
        "target": target,
        "confounds": "; ".join(map(str, specs)),
        "folds": None if split else folds,
        "split": split,
        "where": conditions_in_words(conditions),
        "positive": positive,
    }
    return Testbed(
        listed, heard, leaks, fold_of, people, development, known, named, findings, settings, seed
    )


def run_on(testbed: Testbed, scorer: Scorer, progress: Progress = ignore_progress) -> Run:
    """`scorer` is one of those for which the testbed was prepared."""
    heard, recipe, folds = testbed.heard, recipe_of(scorer), testbed.folds
    relative = _needs_baseline(scorer, testbed.listed)
    if (recipe, relative) != (heard.recipe, heard.relative):
        own = _hear(testbed.listed, heard.recordings, scorer, progress)
        heard = replace(own, cohort=heard.cohort)
    cohort, examples = heard.cohort, heard.examples()
    speakers, labels = cohort.speakers[cohort.kept], cohort.labels[cohort.kept]
    if isinstance(scorer, Model):
        scores = examples.by_recording(scorer.score(examples.features))
        scores[folds == TRAINING_ONLY] = np.nan
        scored = ScoredCohort(cohort.target, speakers, labels, folds, scores, held_out=True)
        return Run(scorer, heard, examples, scored, None)
    validation = CrossValidation(
        recipe.head,
        cohort.target,
        speakers,
        labels,
        folds,
        training_examples(heard, testbed.seed, progress) if recipe.varies_examples else examples,
        examples,
        layout=layout_of(recipe),
        people=testbed.people,
        development=testbed.development,
        seed=testbed.seed,
        vote=recipe.aggregate == "vote",
    )
    kept = remembered(
        heard.recordings, [validation], lambda: {"scores": validation.scores(progress)}
    )
    return Run(scorer, heard, examples, validation.with_scores(kept["scores"]), validation)


def _hear(
    cohort: Cohort, recordings: list[Recording], scorer: Scorer, progress: Progress
) -> HeardCohort:
    return hear(
        cohort,
        recordings,
        recipe_of(scorer),
        _needs_baseline(scorer, cohort),
        progress,
        with_traits=True,
        as_finished_model=isinstance(scorer, Model),
    )


def _way(scorer: Scorer, cohort: Cohort) -> tuple[object, ...]:
    """All that decides which rows it can score. Its encoders and head do not."""
    recipe = recipe_of(scorer)
    return type(scorer), _needs_baseline(scorer, cohort), recipe.windows, recipe.baseline


def _needs_baseline(scorer: Scorer, cohort: Cohort) -> bool:
    marked, recipe = bool(cohort.is_baseline.any()), recipe_of(scorer)
    model = scorer if isinstance(scorer, Model) else None
    needed = model.card.needs_baseline if model else recipe.uses_baseline(marked)
    if needed and not marked and (model or not recipe.baseline):
        raise VoxlensError(
            f"{cohort.table.path}: The {'model' if model else 'recipe'} {scorer.name!r} compares "
            "speech with a calm baseline. Add a column called baseline, with 1 in a few calm "
            "recordings of each speaker."
        )
    return needed


def _scorable_by_all(each_heard: Sequence[HeardCohort], seed: int) -> HeardCohort:
    """As one that uses baselines heard it, if any does: the checks for leaks need those too."""
    cohort = each_heard[0].cohort
    for heard in each_heard[1:]:
        cohort = cohort.excluding(range(len(cohort.reasons)), list(heard.cohort.reasons))
    draws = [(each.recipe.baseline.recordings, each) for each in each_heard if each.recipe.baseline]
    if draws and not cohort.is_baseline.any():
        count, heard = max(draws, key=lambda draw: draw[0])
        cohort = replace(heard, cohort=cohort).with_calm_rows_as_baselines(count, seed).cohort
    for heard in each_heard:
        cohort = replace(heard, cohort=cohort).without_unscorable().cohort
    return replace(max(each_heard, key=lambda heard: heard.relative), cohort=cohort)
