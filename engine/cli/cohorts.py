"""Commands that take a labelled cohort."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from engine.cli import options
from engine.cli.console import remark, showing_progress
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.reports.results import Results


def evaluate(
    table: options.Table,
    target: options.Target,
    out: options.ReportFolder,
    confound: options.Confounds = None,
    recipe: Annotated[
        list[str] | None, Option(metavar="NAME|FILE", help="The method: default, starter or TOML.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Test this finished model instead of training.")
    ] = None,
    folds: options.Folds = "5",
    split: Annotated[
        str | None, Option(metavar="COL", help="A column of train, development and test.")
    ] = None,
    positive: options.Positive = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
    pdf: options.Pdf = False,
    figures: options.Figures = False,
) -> None:
    """Train and test on a cohort, and report whether the model gets beyond its confounds."""
    from engine.workflows.evaluate import evaluate

    if recipe and len(recipe) > 1:
        raise VoxlensError("Give one --recipe a run. Runs with the same --seed share their folds.")
    with showing_progress() as progress:
        results = evaluate(
            table,
            target=target,
            confounds=confound or (),
            recipe=recipe[0] if recipe else None,
            model=model,
            folds=folds,
            split=split,
            positive=positive,
            file_column=file_column,
            speaker_column=speaker_column,
            seed=seed,
            out=out,
            pdf=pdf,
            progress=progress,
        )
    _finish(results, out, figures)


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
        Option(metavar="X", help="Positive from here up. Default: 0.5 for probabilities."),
    ] = None,
    held_out: Annotated[
        bool, Option("--held-out", help="The model never saw this cohort, not even in other folds.")
    ] = False,
    folds: options.Folds = "5",
    weight: Annotated[str | None, Option(metavar="COL", help="Survey weights.")] = None,
    positive: options.Positive = None,
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
    pdf: options.Pdf = False,
    figures: options.Figures = False,
) -> None:
    """The confound report with no audio: from demographics alone, or with anyone's scores."""
    from engine.workflows.audit import audit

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
            positive=positive,
            speaker_column=speaker_column,
            seed=seed,
            out=out,
            pdf=pdf,
            progress=progress,
        )
    _finish(results, out, figures)


def train(
    tables: Annotated[list[Path], Argument(metavar="TABLE...", readable=False)],
    target: options.Target,
    out: Annotated[Path, Option(metavar="MODEL", help="The file to write, such as ours.voxmodel.")],
    recipe: Annotated[str, Option(metavar="NAME|FILE", help="The method.")] = "default",
    positive: options.Positive = None,
    notice: Annotated[
        str | None, Option(metavar="TEXT", help="A caution to show wherever its score is shown.")
    ] = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
) -> None:
    """Train a model on every labelled row, and save it."""
    from engine.workflows.train import RESEARCH_ONLY, train

    with showing_progress() as progress:
        card = train(
            tables,
            target=target,
            recipe=recipe,
            positive=positive,
            notice=notice or RESEARCH_ONLY,
            file_column=file_column,
            speaker_column=speaker_column,
            seed=seed,
            out=out,
            progress=progress,
        ).card
    remark(f"Trained on {card.recordings:,} recordings of {card.speakers:,} speakers.")
    for reason, count in card.excluded.items():
        remark(f"Left out {count:,}: {reason}")
    remark(f"Wrote {out}. It needs {'a' if card.needs_baseline else 'no'} baseline.")


def _finish(results: "Results", out: Path, figures: bool) -> None:
    from engine.reports.writing import export_figures

    if figures:
        export_figures(results, out)
    assessment = results.assessment
    print(f"{assessment.verdict.outcome}: {assessment.verdict.sentence}")
    for name, figure in (assessment.metrics | dict(list(assessment.benchmark.items())[:1])).items():
        print(
            f"  {name:<12}{figure.value:7.3f}  (95% interval {figure.low:.3f} to {figure.high:.3f})"
        )
    for line in [*(f"{each.kind}: {each.message}" for each in results.findings), *results.notices]:
        print(line)
    print(f"Report: {out / 'report.html'}")
