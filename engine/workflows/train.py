"""Training a model to keep."""

from collections import Counter
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples
from engine.classifiers.fitting import Fitting
from engine.classifiers.model import Card, Model, file_marks, model_bytes, save_model
from engine.classifiers.recipe import Recipe, load_recipe
from engine.classifiers.trial import Trial
from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs
from engine.findings import tell
from engine.progress import Progress, ignore_progress
from engine.study.cohort import BLANK_TARGET, Cohort
from engine.study.confound_columns import table_slips
from engine.study.recordings import Columns, Inputs, Recording, as_paths
from engine.study.row_choice import Where, parse_where
from engine.study.store.study import is_study, open_study
from engine.study.tables import Table
from engine.text import folded
from engine.workflows.listening.heard_cohort import hear, read_recorded_cohort
from engine.workflows.listening.readiness import check_obtainable
from engine.workflows.losses import cut_off_findings, exclusion_findings
from engine.workflows.training_examples import training_examples

RESEARCH_ONLY = "For research only, not for diagnosis."


def train(
    tables: Inputs | Table,
    *,
    target: str,
    recipe: PathLike | Recipe = "default",
    positive: str | None = None,
    where: Where = (),
    notice: str = RESEARCH_ONLY,
    name: str | None = None,
    trial: Trial | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    seed: int = 0,
    out: PathLike | None = None,
    progress: Progress = ignore_progress,
) -> Model:
    """Fit a model on every labelled row of the tables. `notice` is shown beside its scores.

    If the tables have baseline rows, or the recipe draws them, the model will need a baseline.
    `name` and `trial`, the figures of an earlier evaluation, go on its card. `where` chooses
    rows, as in `task=reading`.
    """
    method = load_recipe(recipe)
    read = _read_tables(tables, Columns(file_column, speaker_column), target, positive, where)
    learnt = read[0][0].target
    if out is not None:
        sources = [cohort.table.path for cohort, _ in read]
        audio = [each.path for _, recordings in read for each in recordings]
        recipe_file = [] if isinstance(recipe, Recipe) else [Path(recipe)]
        check_outputs([Path(out)], [*sources, *recipe_file, *audio])
    check_obtainable([method])
    for cohort, _ in read:
        tell([*cohort.findings, *table_slips(cohort)])
    relative = method.uses_baseline(any(cohort.is_baseline.any() for cohort, _ in read))
    heard = [hear(*each, method, relative, progress) for each in read]
    heard = [each.without_unscorable(drawing=method.baseline is not None) for each in heard]
    for each in heard:
        # The model itself names what it left out. Only a caution needs telling.
        tell(own for own in exclusion_findings(each.cohort) if own.kind != "excluded")
        tell(cut_off_findings(each.notices()))

    examples = Examples.joined([training_examples(each, seed, progress) for each in heard])
    labels = np.concatenate([each.cohort.labels[each.cohort.kept] for each in heard])
    # The same id in two tables is counted as two people.
    speakers = np.concatenate(
        [f"{table}/" + each.cohort.speakers[each.cohort.kept] for table, each in enumerate(heard)]
    )
    progress("Training", 0, 0)
    fitting = Fitting(method, learnt, examples, labels, _together(speakers), seed)
    parameters = fitting.parameters()
    card = Card(
        name=name or (method.name if out is None else Path(out).stem),
        notice=notice,
        target=learnt,
        needs_baseline=relative,
        recipe=method,
        encoder_identities=tuple(encoder.identity for encoder in method.find_encoders()),
        cohorts=tuple(each.cohort.table.title for each in heard),
        speakers=len(set(speakers)),
        recordings=len(labels),
        excluded=Counter(reason for each in heard for reason in each.cohort.reasons if reason),
        voxlens_version=version("voxlens"),
        trial=trial,
        score_spread=fitting.score_spread(),
    )
    checksums = [analysis.checksum for each in heard for analysis in each.analyses]
    left_out = tuple(
        (row.file, row.reason)
        for each in heard
        for row in each.cohort.exclusions().itertuples()
        if row.reason != BLANK_TARGET
    )
    marks = np.unique(file_marks(filter(None, checksums)))
    model = Model(card, parameters, marks, left_out=left_out)
    _keep_in_studies(model, [each.cohort for each in heard])
    if out is not None:
        save_model(model, out)
    return model


def _read_tables(
    tables: Inputs | Table, columns: Columns, target: str, positive: str | None, where: Where
) -> list[tuple[Cohort, list[Recording]]]:
    """The others take the first one's classes."""
    paths = [tables.path] if isinstance(tables, Table) else as_paths(tables)
    if not paths:
        raise VoxlensError("There is no table to train on. Give at least one.")
    # A study must record each model trained on it, for when someone withdraws. Find out now.
    for path in filter(is_study, paths):
        open_study(path).close()
    read = partial(
        read_recorded_cohort,
        columns=columns,
        target=target,
        positive=positive,
        where=parse_where(where),
    )
    first = read(tables if isinstance(tables, Table) else paths[0])
    return [first, *(read(path, like=first[0].target) for path in paths[1:])]


def _keep_in_studies(model: Model, cohorts: list[Cohort]) -> None:
    card, studies = model.card, [each for each in cohorts if is_study(each.table.path)]
    summary = f"from {card.recordings:,} recordings of {card.speakers:,} speakers"
    for cohort in studies:
        # A withdrawal reaches only its own study's copy, so several studies keep just a note.
        content = b"" if studies[1:] else model_bytes(model)
        with open_study(cohort.table.path) as study:
            people = set(cohort.speakers[cohort.kept])
            study.outputs.add("model", card.name, f"{card.target.name}, {summary}", content, people)


def _together(speakers: NDArray[np.str_]) -> NDArray[np.str_]:
    """One id in two tables may be one person, who must stay on one side of any inner split."""
    first: dict[str, str] = {}
    return np.array([first.setdefault(folded(each.partition("/")[2]), each) for each in speakers])
