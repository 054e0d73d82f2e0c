"""Testing a method or a finished model on a cohort, against its confounds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.classifiers.examples import Examples
from engine.classifiers.model import Model, file_marks, load_model
from engine.classifiers.recipe import Recipe, load_recipe
from engine.confounds.assess import assess
from engine.confounds.confound import Confound
from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.files import PathLike, check_outputs
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.reports.writing import result_paths, write_results
from engine.study.cohort import Cohort
from engine.study.confound_columns import confound_values, parse_specs, read_confounds
from engine.study.fold_columns import choose_folds
from engine.study.recordings import Columns, Recording
from engine.workflows.conclusions import AUDIO_LIBRARIES, conclude, provenance_of
from engine.workflows.controls import run_controls
from engine.workflows.controls_leaks import find_leaks, sealed_folds
from engine.workflows.cross_validation import CrossValidation
from engine.workflows.heard_cohort import HeardCohort, hear, read_recorded_cohort
from engine.workflows.scoring import score_columns
from engine.workflows.stretches import identity_columns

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
    `loso` or a column; `split` is a column of train, development and test.
    """
    if model is not None and recipe not in (None, "default"):
        raise VoxlensError(
            "A finished model has its own recipe. Give --model or --recipe, not both."
        )
    finished = None if model is None else load_model(model)
    method = finished.card.recipe if finished else load_recipe(recipe or "default")
    specs = parse_specs(confounds)
    cohort, recordings = read_recorded_cohort(
        table, Columns(file_column, speaker_column), target, positive, [s.column for s in specs]
    )
    if finished:
        cohort = cohort.labelled_like(finished.card.target)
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
    scored = _scored(heard, examples, fold_of, finished or method, seed, progress)
    assessment = assess(scored, known, seed=seed, progress=progress)
    progress("Running the controls", 0, 0)
    controls, assessment = run_controls(heard, leaks, examples, scored, known, assessment, seed)

    settings = {
        "target": target,
        "confounds": "; ".join(map(str, specs)),
        "model": finished and finished.name,
        "recipe": method.name,
        "encoders": ", ".join(encoder.identity for encoder in method.find_encoders()),
        "folds": None if split else folds,
        "split": split,
    }
    scoring = _methods(method, finished, heard.relative, scored)
    provenance = provenance_of(_data_used(heard, known), seed, settings, AUDIO_LIBRARIES)
    results = replace(
        conclude(heard.cohort, assessment, findings, scoring, provenance),
        notices=(finished.card.notice,) if finished else (),
        predictions=_predictions(heard, scored, [spec.column for spec in specs]),
        controls=controls,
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
    heard = hear(cohort, recordings, recipe, relative, progress)
    if model:
        heard = _without_training_speakers(heard, model)
    elif recipe.baseline and not marked:
        heard = heard.with_calm_rows_as_baselines(recipe.baseline.recordings, seed)
    return heard.without_unscorable()


def _scored(
    heard: HeardCohort,
    examples: Examples,
    folds: NDArray[np.int64],
    scorer: Model | Recipe,
    seed: int,
    progress: Progress,
) -> ScoredCohort:
    cohort = heard.cohort
    speakers, labels = cohort.speakers[cohort.kept], cohort.labels[cohort.kept]
    if isinstance(scorer, Model):
        scores = examples.by_recording(scorer.score(examples.features))
        scores[folds == TRAINING_ONLY] = np.nan
        return ScoredCohort(cohort.target, speakers, labels, folds, scores, held_out=True)
    training = heard.training_examples(scorer, seed) if scorer.baseline else examples
    return CrossValidation(
        scorer.head, cohort.target, speakers, labels, folds, training, examples
    ).run(progress)


def _data_used(heard: HeardCohort, confounds: Sequence[Confound]) -> list[Sequence[object]]:
    cohort, kept, recordings = heard.cohort, heard.cohort.kept, heard.recordings
    audio = [(heard.analyses[r].checksum, recordings[r].start, recordings[r].end) for r in kept]
    people = [cohort.speakers[kept].tolist(), cohort.labels[kept].tolist()]
    return [audio, *people, *map(confound_values, confounds)]


def _without_training_speakers(heard: HeardCohort, model: Model) -> HeardCohort:
    speakers = heard.cohort.speakers
    known = np.isin(file_marks(each.checksum for each in heard.analyses), model.heard)
    return heard.excluding(np.flatnonzero(np.isin(speakers, speakers[known])), HEARD_IN_TRAINING)


def _predictions(heard: HeardCohort, scored: ScoredCohort, confounds: list[str]) -> pd.DataFrame:
    """Every labelled recording, so that those with no score can be counted as misses."""
    cohort = heard.cohort
    assert scored.scores is not None
    scores = np.full((len(cohort.labels), *scored.scores.shape[1:]), np.nan)
    scores[cohort.kept] = scored.scores
    reasons = cohort.reasons.copy()
    reasons[cohort.kept[scored.folds == TRAINING_ONLY]] = "It is in the training part."
    frame = identity_columns(heard.recordings)
    frame["fold"] = pd.Series(scored.folds + 1, index=cohort.kept, dtype="Int64").replace(0, pd.NA)
    outcome = score_columns(scores, cohort.target).assign(reason=reasons.astype(str))
    for name in dict.fromkeys([cohort.target.name, *confounds]):
        taken = name in frame or name in outcome
        frame[f"{name} (table)" if taken else name] = cohort.table.texts(name)
    labelled = ~np.isnan(cohort.labels) & ~cohort.is_baseline
    return frame.join(outcome)[labelled].reset_index(drop=True)


def _methods(recipe: Recipe, model: Model | None, relative: bool, scored: ScoredCohort) -> str:
    encoders = " and ".join(encoder.description for encoder in recipe.find_encoders())
    sentences = [
        "Speech was detected with Silero VAD, cut into windows of up to "
        f"{recipe.windows.seconds:g} s, normalised in level, and embedded by {encoders}.",
        "Each speaker's mean embedding over their calm baseline was subtracted." * relative,
    ]
    if model:
        sentences.append(f"The finished model {model.name} scored it, with no further training.")
    else:
        design = (
            "on the given training speakers and tested on the others"
            if scored.held_out
            else f"in {scored.folds.max() + 1}-fold cross-validation with no speaker on both sides"
        )
        sentences.append(f"{recipe.head.describe(scored.target)} was fitted {design}.")
    sentences.append("A recording's score is the mean of its windows', weighted by their speech.")
    return " ".join(filter(None, sentences))
