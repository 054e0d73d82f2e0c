"""Testing a method or a finished model on a cohort, against its confounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples
from engine.classifiers.model import Model, file_marks, load_model
from engine.classifiers.recipe import Recipe, load_recipe
from engine.confounds.assess import assess
from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.files import PathLike, check_outputs
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.reports.writing import result_paths, write_results
from engine.study.cohort import Cohort
from engine.study.confound_columns import parse_specs, read_confounds
from engine.study.fold_columns import choose_folds
from engine.study.recordings import Columns, Recording
from engine.workflows.analysis import file_checksums
from engine.workflows.conclusions import AUDIO_LIBRARIES, conclude, provenance_of
from engine.workflows.controls import run_controls
from engine.workflows.controls_leaks import find_leaks, sealed_folds
from engine.workflows.cross_validation import CrossValidation
from engine.workflows.embedding_map import NEEDS_A_CONFOUND, map_of
from engine.workflows.evaluation_record import data_used, prediction_table, scoring_in_words
from engine.workflows.heard_cohort import HeardCohort, hear, read_recorded_cohort
from engine.workflows.remedies import parse_remedies, try_remedies

HEARD_IN_TRAINING = "The model was trained on this speaker."


def evaluate(
    table: PathLike,
    *,
    target: str,
    confounds: str | Sequence[str] = (),
    recipe: PathLike | None = None,
    model: PathLike | Model | None = None,
    folds: int | str = 5,
    split: str | None = None,
    remedies: str | Sequence[str] = (),
    embedding_map: bool | Mapping[str, str] = False,
    positive: str | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    seed: int = 0,
    out: PathLike | None = None,
    pdf: bool = False,
    progress: Progress = ignore_progress,
) -> Results:
    """Cross-validate `recipe` with no speaker on both sides, or test a finished `model`.

    A confound is a column, or a column with band edges: `sex`, `age=40,55`. `folds` is a number,
    `loso` or a column; `split` is a column of train, development and test. `embedding_map`
    adds the map; as {"sex": "female"} it also says which groups to look within.
    """
    if model is not None and recipe not in (None, "default"):
        raise VoxlensError(
            "A finished model has its own recipe. Give --model or --recipe, not both."
        )
    finished = None if model is None else load_model(model)
    method = finished.card.recipe if finished else load_recipe(recipe or "default")
    specs = parse_specs(confounds)
    to_try = parse_remedies(remedies, specs, can_retrain=finished is None)
    if embedding_map and not specs:
        raise VoxlensError(NEEDS_A_CONFOUND)
    cohort, recordings = read_recorded_cohort(
        table,
        Columns(file_column, speaker_column),
        target,
        positive,
        [s.column for s in specs],
        finished.card.target if finished else None,
    )
    # Faults in the table should show now, not after the audio has been read.
    read_confounds(cohort, specs)
    choose_folds(cohort, folds, split, seed)
    if out is not None:
        check_outputs(result_paths(out), [cohort.table.path, *(each.path for each in recordings)])

    heard = _heard(cohort, recordings, method, finished, seed, progress)
    leaks = find_leaks(heard, progress)
    heard, fold_of = sealed_folds(heard, leaks, folds, split, seed)
    known, findings = read_confounds(heard.cohort, specs)
    examples = heard.examples()
    scored, validation = _scored(heard, examples, fold_of, finished or method, seed, progress)
    assessment = assess(scored, known, seed=seed, progress=progress)
    progress("Running the controls", 0, 0)
    controls, assessment = run_controls(heard, leaks, examples, scored, known, assessment, seed)
    rows = heard.cohort.table.take(heard.cohort.kept).rows
    tried = try_remedies(to_try, scored, known, validation, rows, seed, progress)
    within = embedding_map if isinstance(embedding_map, Mapping) else {}
    drawn = map_of(heard, known, within, seed, progress) if embedding_map else None

    settings = {
        "target": target,
        "confounds": "; ".join(map(str, specs)),
        "model": finished and finished.name,
        "recipe": method.name,
        "encoders": ", ".join(encoder.identity for encoder in method.find_encoders()),
        "folds": None if split else folds,
        "split": split,
        "positive": positive,
    }
    scoring = scoring_in_words(method, finished, heard.relative, scored)
    provenance = provenance_of(data_used(heard, known), seed, settings, AUDIO_LIBRARIES)
    results = replace(
        conclude(heard.cohort, assessment, findings, scoring, provenance),
        notices=(finished.card.notice,) if finished else (),
        predictions=prediction_table(heard, scored, [spec.column for spec in specs]),
        controls=controls,
        remedies=tried,
        embedding_map=drawn,
    )
    if out is not None:
        progress("Writing the report", 0, 0)
        write_results(results, out, pdf=pdf)
    return results


def _heard(
    cohort: Cohort,
    recordings: list[Recording],
    recipe: Recipe,
    model: Model | None,
    seed: int,
    progress: Progress,
) -> HeardCohort:
    """The cohort with its audio analysed and its baselines set, less what cannot be scored."""
    marked = bool(cohort.is_baseline.any())
    relative = model.card.needs_baseline if model else marked or bool(recipe.baseline)
    if model and relative and not marked:
        raise VoxlensError(
            f"{cohort.table.path}: The model {model.name!r} compares speech with a calm baseline. "
            "Add a column called baseline, with 1 in a few calm recordings of each speaker."
        )
    if model:
        cohort = _without_training_speakers(cohort, recordings, model, progress)
    heard = hear(cohort, recordings, recipe, relative, progress, with_traits=True)
    if recipe.baseline and not marked:
        heard = heard.with_calm_rows_as_baselines(recipe.baseline.recordings, seed)
    return heard.without_unscorable()


def _scored(
    heard: HeardCohort,
    examples: Examples,
    folds: NDArray[np.int64],
    scorer: Model | Recipe,
    seed: int,
    progress: Progress,
) -> tuple[ScoredCohort, CrossValidation | None]:
    """With the cross-validation that made the scores, unless a finished model did."""
    cohort = heard.cohort
    speakers, labels = cohort.speakers[cohort.kept], cohort.labels[cohort.kept]
    if isinstance(scorer, Model):
        scores = examples.by_recording(scorer.score(examples.features))
        scores[folds == TRAINING_ONLY] = np.nan
        return ScoredCohort(cohort.target, speakers, labels, folds, scores, held_out=True), None
    training = heard.training_examples(scorer, seed) if scorer.baseline else examples
    validation = CrossValidation(
        scorer.head, cohort.target, speakers, labels, folds, training, examples
    )
    return validation.run(progress), validation


def _without_training_speakers(
    cohort: Cohort, recordings: list[Recording], model: Model, progress: Progress
) -> Cohort:
    """Known by any of their files, also one that has no label here."""
    files = file_checksums(recordings, progress)
    known = np.isin(file_marks(files[each.path].checksum for each in recordings), model.heard)
    known &= np.array([bool(files[each.path].checksum) for each in recordings])
    theirs = np.isin(cohort.speakers, cohort.speakers[known])
    cohort = cohort.excluding(np.flatnonzero(theirs), HEARD_IN_TRAINING)
    cohort.check_two_classes()
    return cohort
