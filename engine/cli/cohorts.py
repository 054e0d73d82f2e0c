"""Commands that write a report."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from engine.cli import options
from engine.cli.console import say, showing_progress

if TYPE_CHECKING:
    from engine.reports.results import PlanResults, Results


def evaluate(
    table: options.Table,
    target: options.Target,
    out: options.ReportFolder,
    confound: options.Confounds = None,
    recipe: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="The method: a TOML file, or one that `voxlens recipes` lists. Repeat it, or "
            "give a pattern such as 'fuser-*', to compare several on the same folds.",
        ),
    ] = None,
    rank_by: Annotated[
        str | None,
        Option(
            metavar="METRIC", help="What ranks several recipes, such as uar. Default: auc or rmse."
        ),
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Test this finished model instead of training.")
    ] = None,
    folds: Annotated[
        str | None,
        Option(
            metavar="N|loso|COL",
            help="How many folds, one speaker each, or their column. Default: the recipe's, or 5.",
        ),
    ] = None,
    split: Annotated[
        str | None,
        Option(metavar="COL|60/15/25", help="Train, development and test: a column, or shares."),
    ] = None,
    where: options.Where = None,
    remedy: options.Remedies = None,
    draw_map: Annotated[bool, Option("--map", help="Add a UMAP of the embeddings.")] = False,
    map_within: Annotated[
        list[str] | None, Option(metavar="COL=GROUP", help="The group to map within: sex=female.")
    ] = None,
    positive: options.Positive = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
    pdf: options.Pdf = False,
    figures: options.Figures = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Train and test on a cohort, and report whether the model gets beyond its confounds."""
    from engine.reports.summary_text import result_lines
    from engine.workflows.evaluating.compare import compare
    from engine.workflows.evaluating.evaluate import evaluate
    from engine.workflows.listening.cluster import on_cluster
    from engine.workflows.study_outputs import keep_if_study

    method: Callable[..., Results]
    if model is None:
        method = partial(compare, recipes=recipe or "default", rank_by=rank_by)
    else:
        other = next((each for each in recipe or () if each != "default"), None)
        method = partial(evaluate, model=model, recipe=other)
    with on_cluster(scheduler), showing_progress() as progress:
        results = method(
            table,
            target=target,
            confounds=confound or (),
            folds=folds,
            split=split,
            where=where or (),
            remedies=remedy or (),
            embedding_map=dict(each.partition("=")[::2] for each in map_within or ()) or draw_map,
            positive=positive,
            file_column=file_column,
            speaker_column=speaker_column,
            seed=seed,
            out=out,
            pdf=pdf,
            figures=figures,
            progress=progress,
        )
    keep_if_study(table, results)
    _show(results, result_lines(results), out)


def audit(
    table: options.Table,
    target: options.Target,
    out: options.ReportFolder,
    confound: options.Confounds = None,
    score: Annotated[
        str | None, Option(metavar="COL", help="A model's scores. Higher means positive.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            metavar="X",
            help="Positive from here up. Default: 0.5 for probabilities, else the median.",
        ),
    ] = None,
    held_out: Annotated[
        bool,
        Option(
            "--held-out",
            help="The model was built from other people, as a vendor's is. It never saw "
            "this cohort, not even in other folds.",
        ),
    ] = False,
    folds: options.Folds = "5",
    weight: Annotated[str | None, Option(metavar="COL", help="Survey weights.")] = None,
    remedy: options.Remedies = None,
    positive: options.Positive = None,
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
    pdf: options.Pdf = False,
    figures: options.Figures = False,
) -> None:
    """The confound report with no audio: from demographics alone, or with anyone's scores."""
    from engine.reports.summary_text import result_lines
    from engine.workflows.evaluating.audit import audit

    with showing_progress() as progress:
        results = audit(
            table,
            target=target,
            confounds=confound or (),
            score=score,
            threshold=threshold,
            held_out=held_out,
            folds=folds,
            weight=weight,
            remedies=remedy or (),
            positive=positive,
            speaker_column=speaker_column,
            seed=seed,
            out=out,
            pdf=pdf,
            figures=figures,
            progress=progress,
        )
    _show(results, result_lines(results), out)
    if score is None:
        say("To audit a model, name the column of its scores with --score.")
    if not results.assessment.census.empty:
        say(f"To plan the next cohort, give {out / 'tables' / 'plan.csv'} to `voxlens plan`.")


def plan(
    groups: Annotated[
        Path,
        Argument(
            metavar="GROUPS",
            help="A table with size, prevalence and columns such as sex and age; an audit's "
            "tables/plan.csv; or `example`.",
            readable=False,
        ),
    ],
    out: options.ReportFolder,
    effect: Annotated[
        float, Option(metavar="AUC", help="The AUC that you expect within groups.")
    ] = 0.72,
    power: Annotated[float, Option(metavar="X", help="The chance of showing that effect.")] = 0.85,
    pdf: options.Pdf = False,
    figures: options.Figures = False,
) -> None:
    """Before recording: a cohort's c-AUC, whom to recruit next, and how many people it needs."""
    from engine.reports.summary_text import plan_lines
    from engine.workflows.plan import plan

    results = plan(groups, effect=effect, power=power, out=out, pdf=pdf, figures=figures)
    _show(results, plan_lines(results.plan), out)


def _show(results: "Results | PlanResults", lines: Iterable[str], out: Path) -> None:
    say(*lines, *results.notices, f"Report: {out / 'report.html'}")
