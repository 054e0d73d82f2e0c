"""Testing a method or a finished model on a cohort, against its confounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.classifiers.model import Model, load_model
from engine.classifiers.recipe import Recipe, load_recipe
from engine.confounds.assess import assess
from engine.confounds.controls.room import RoomCheck
from engine.confounds.remedies import Remedy
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.reports.writing import result_paths, write_results
from engine.study.confound_columns import parse_specs
from engine.study.recordings import Columns
from engine.study.row_choice import Where
from engine.study.tables import Table
from engine.workflows.evaluating.conclusions import AUDIO_LIBRARIES, conclude, provenance_of
from engine.workflows.evaluating.controls import room_of, run_controls
from engine.workflows.evaluating.embedding_map import check_mappable, map_of
from engine.workflows.evaluating.record import (
    data_used,
    prediction_table,
    scoring_in_words,
    turn_findings,
)
from engine.workflows.evaluating.remedies import parse_remedies, try_remedies
from engine.workflows.evaluating.testbed import Run, Testbed, prepare_testbed, run_on
from engine.workflows.losses import cut_off_findings


def evaluate(
    table: PathLike | Table,
    *,
    target: str,
    confounds: str | Sequence[str] = (),
    recipe: PathLike | Recipe | None = None,
    model: PathLike | Model | None = None,
    folds: int | str | None = None,
    split: str | None = None,
    where: Where = (),
    remedies: str | Sequence[str] = (),
    embedding_map: bool | Mapping[str, str] = False,
    positive: str | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    seed: int = 0,
    out: PathLike | None = None,
    pdf: bool = False,
    figures: bool = False,
    progress: Progress = ignore_progress,
) -> Results:
    """Cross-validate `recipe` with no speaker on both sides, or test a finished `model`.

    A confound is a column, or a column with band edges: `sex`, `age=40,55`. `folds` is a number,
    `loso` or a column; `split` is a column of train, development and test, or their shares, as
    in `60/15/25`. With neither, it is the recipe's own split, or five folds. `where` chooses rows:
    `task=reading`. `embedding_map` adds the map; as {"sex": "female"} it also says which groups
    to look within.
    """
    if model is not None and recipe not in (None, "default"):
        raise VoxlensError(
            "A finished model has its own recipe. Give --model or --recipe, not both."
        )
    scorer = load_recipe(recipe or "default") if model is None else load_model(model)
    specs = parse_specs(confounds)
    to_try = parse_remedies(remedies, specs, can_retrain=model is None)
    if embedding_map:
        check_mappable(specs)
    testbed = prepare_testbed(
        table,
        [scorer],
        target=target,
        confounds=confounds,
        folds=folds,
        split=split,
        where=where,
        positive=positive,
        columns=Columns(file_column, speaker_column),
        seed=seed,
        outputs=() if out is None else result_paths(out),
        progress=progress,
    )
    run = run_on(testbed, scorer, progress)
    results = results_of(testbed, run, to_try, progress)
    if embedding_map:
        drawn = map_of(run.heard, testbed.confounds, embedding_map, seed, progress)
        results = replace(results, embedding_map=drawn)
    if out is not None:
        progress("Writing the report", 0, 0)
        write_results(results, out, pdf=pdf, figures=figures)
    return results


def results_of(
    testbed: Testbed,
    run: Run,
    remedies: Sequence[Remedy] = (),
    progress: Progress = ignore_progress,
    room: RoomCheck | None = None,
) -> Results:
    """A run's figures, controls and verdict. `room` may come from another run on the testbed."""
    heard, scored, known, seed = run.heard, run.scored, testbed.confounds, testbed.seed
    model = run.scorer if isinstance(run.scorer, Model) else None
    assessment = assess(scored, known, seed=seed, progress=progress)
    progress("Running the controls", 0, 0)
    room = room or room_of(heard, scored, seed)
    controls, assessment = run_controls(
        heard, testbed.leaks, room, run.examples, scored, known, assessment, seed
    )
    rows = heard.cohort.table.take(heard.cohort.kept).rows
    tried = try_remedies(remedies, scored, known, run.validation, rows, seed, progress)
    settings = testbed.settings | {
        "model": model and model.name,
        "recipe": heard.recipe.name,
        "encoders": ", ".join(encoder.identity for encoder in heard.recipe.find_encoders()),
        "device": ", ".join(sorted({each.arithmetic for each in heard.analyses} - {""})),
    }
    scoring = scoring_in_words(heard, model, scored, testbed.development is not None)
    provenance = provenance_of(data_used(heard, known), seed, settings, AUDIO_LIBRARIES)
    findings = [*testbed.findings, *cut_off_findings(heard.notices()), *turn_findings(heard)]
    return replace(
        conclude(heard.cohort, assessment, findings, scoring, provenance),
        notices=(model.card.notice,) if model else (),
        predictions=prediction_table(heard, scored, testbed.confound_columns),
        controls=controls,
        remedies=tried,
    )
