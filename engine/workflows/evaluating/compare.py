"""Testing several recipes on the same rows and folds, and ranking them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import permutations

import pandas as pd

from engine.classifiers.recipe import Recipe, expand_recipes
from engine.confounds.controls.room import RoomCheck
from engine.confounds.remedies import Remedy
from engine.errors import VoxlensError
from engine.evaluation.metrics import METRICS
from engine.evaluation.paired import Rivals
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target
from engine.files import PathLike
from engine.findings import Finding
from engine.phrases import listed
from engine.progress import Progress, ignore_progress, prefixed
from engine.reports.results import Comparison, Results, Standing
from engine.reports.writing import result_paths, write_results
from engine.study.confound_columns import parse_specs
from engine.study.recordings import Columns
from engine.study.row_choice import Where
from engine.text import folded
from engine.workflows.evaluating.compare_rows import (
    in_a_report,
    lost_rows,
    row_costs,
    rows_lost_by,
    widest_testbed,
)
from engine.workflows.evaluating.controls import room_of
from engine.workflows.evaluating.embedding_map import check_mappable, map_of
from engine.workflows.evaluating.evaluate import results_of
from engine.workflows.evaluating.remedies import parse_remedies
from engine.workflows.evaluating.testbed import Testbed, prepare_testbed, run_on
from engine.workflows.listening.heard_cohort import hear

PICKED = (
    "{name} was picked as the best of {count} recipes on this cohort, so its figures and its "
    "p-value are optimistic."
)


@dataclass(frozen=True)
class _Entrant:
    """What is kept of a run."""

    recipe: Recipe
    results: Results
    scored: ScoredCohort
    lost: frozenset[int]


def compare(
    table: PathLike,
    recipes: PathLike | Recipe | Sequence[PathLike | Recipe],
    *,
    target: str,
    confounds: str | Sequence[str] = (),
    rank_by: str | None = None,
    only: str | None = None,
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
    """The top-ranked recipe's results, whose `comparison` holds the ranking and everyone's own.

    `recipes` are names, patterns such as `fuser-*`, and files. `rank_by` is a metric: by default
    the AUC, or the RMSE of an amount. `only` names one of them to run on the rows and folds of
    all. One recipe has no `comparison`. The other options are those of `evaluate`.
    """
    wanted = expand_recipes(recipes)
    chosen = [each for each in wanted if only in (None, each.name)]
    if not chosen:
        raise VoxlensError("There is no recipe to run. Name one that `voxlens recipes` lists.")
    specs = parse_specs(confounds)
    to_try = parse_remedies(remedies, specs, can_retrain=True)
    if embedding_map:
        check_mappable(specs)
    _metric(rank_by, None)
    prepare = partial(
        prepare_testbed,
        table,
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
    testbed, unfit = widest_testbed(wanted, prepare)
    metric = _metric(rank_by, testbed.listed.target)
    if only in unfit:
        raise VoxlensError(unfit[str(only)])
    fit = [each for each in chosen if each.name not in unfit]
    entrants, failed = _run_each(testbed, fit, to_try, progress)
    results = (
        _ranked(testbed, entrants, metric, unfit, failed) if chosen[1:] else entrants[0].results
    )
    if folds is None and split is None:
        results = replace(results, findings=(*_borrowed_split(testbed, fit), *results.findings))
    if embedding_map:
        best = next(each for each in fit if each.name == results.provenance.settings["recipe"])
        heard = hear(testbed.heard.cohort, testbed.heard.recordings, best, False, progress)
        drawn = map_of(heard, testbed.confounds, embedding_map, seed, progress)
        results = replace(results, embedding_map=drawn)
    if out is not None:
        progress("Writing the report", 0, 0)
        write_results(results, out, pdf=pdf, figures=figures)
    return results


def _borrowed_split(testbed: Testbed, recipes: Sequence[Recipe]) -> Iterator[Finding]:
    owners = [each.name for each in recipes if each.evaluation.split]
    if (split := testbed.settings["split"]) and len(owners) < len(recipes):
        yield Finding(
            "recipe_sets_split",
            f"Every recipe was tested on the split {split}, which is that of {listed(owners)}, so "
            "on only some of the speakers. To test on all of them, ask for 5 folds.",
        )


def _metric(name: str | None, target: Target | None) -> str:
    """With no target yet, only a name that suits none is refused."""
    known = METRICS[target.kind] if target else [n for names in METRICS.values() for n in names]
    if name is not None and folded(name) not in known:
        raise VoxlensError(f"Recipes cannot be ranked by {name!r}. Give one of {listed(known, 9)}.")
    return known[0] if name is None else folded(name)


def _run_each(
    testbed: Testbed, recipes: Sequence[Recipe], remedies: Sequence[Remedy], progress: Progress
) -> tuple[list[_Entrant], dict[str, str]]:
    """Those that ran, and why each other did not. If none ran, the last one's fault is raised."""
    room: RoomCheck | None = None

    def enter(recipe: Recipe, told: Progress) -> _Entrant:
        nonlocal room
        run = run_on(testbed, recipe, told)
        room = room or room_of(run.heard, run.scored, testbed.seed)
        results = results_of(testbed, run, remedies, told, room)
        # A refit would keep the run's embeddings alive.
        return _Entrant(
            recipe, results, replace(run.scored, refit=None), rows_lost_by(testbed, run)
        )

    entrants: list[_Entrant] = []
    failed = {}
    for place, recipe in enumerate(recipes, 1):
        prefix = f"{recipe.name} ({place} of {len(recipes)}): " if recipes[1:] else ""
        try:
            entrants.append(enter(recipe, prefixed(progress, prefix)))
        # Whatever a library raises, such as for lack of memory, must not cost the others' hours.
        except Exception as error:
            if place == len(recipes) and not entrants:
                raise
            failed[recipe.name] = in_a_report(error, testbed)
    return entrants, failed


def _ranked(
    testbed: Testbed,
    entrants: Sequence[_Entrant],
    metric: str,
    unfit: dict[str, str],
    failed: dict[str, str],
) -> Results:
    lost_by = {each.recipe.name: each.lost for each in entrants}
    unexplained = frozenset(lost_rows(testbed)).difference(*lost_by.values())
    by_all = frozenset.intersection(*lost_by.values())
    costs = row_costs(testbed, lost_by | dict.fromkeys(failed, unexplained | by_all))
    rivals = Rivals.of([each.scored for each in entrants], metric)
    names = [each.recipe.name for each in entrants]
    standings = [
        Standing(
            rank,
            names[at],
            replace(entrants[at].results, findings=(*costs, *entrants[at].results.findings)),
            rivals.from_best(at) if rank > 1 else None,
        )
        for rank, at in enumerate(rivals.order, 1)
    ]
    pairs = pd.DataFrame(
        {"recipe": names[one], "less": names[other], "metric": metric}
        | asdict(rivals.difference(one, other))
        for one, other in permutations(rivals.order, 2)
    )
    best = standings[0].results
    if standings[1:]:
        notice = PICKED.format(name=standings[0].recipe, count=len(standings))
        best = replace(best, notices=(*best.notices, notice))
        standings[0] = replace(standings[0], results=best)
    failures = unfit | failed
    faults = [Finding("recipe_failed", f"{name}: {error}") for name, error in failures.items()]
    comparison = Comparison(metric, tuple(standings), pairs, failures, costs)
    return replace(best, findings=(*faults, *best.findings), comparison=comparison)
