"""The command that compares a study's raters."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from engine.annotations.tolerance import DEFAULT_TOLERANCE_S
from engine.cli.console import say, showing_progress
from engine.cli.study import StudyFolder
from engine.errors import VoxlensError
from engine.phrases import printable

if TYPE_CHECKING:
    from engine.reports.document import Table

_WIDTH_IN_A_FILE = 200


def agreement(
    folder: StudyFolder,
    tier: Annotated[str, Option(metavar="NAME", help="The tier that the raters labelled.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also write the figures and disagreements as CSV.")
    ] = None,
    tolerance: Annotated[
        float, Option(metavar="SECONDS", help="Boundaries this close agree.")
    ] = DEFAULT_TOLERANCE_S,
    finished: Annotated[
        bool, Option("--finished", help="Raters went to the end of each recording they began.")
    ] = False,
    settle: Annotated[
        Literal["agreed", "majority", "single"] | None,
        Option(help="First put these segments into the final tier."),
    ] = None,
) -> None:
    """Say how far the raters agree: Cohen's kappa, Krippendorff's alpha and boundaries."""
    from engine.reports.sections import agreement as sections
    from engine.workflows.annotation.agreement import rater_agreement
    from engine.workflows.annotation.settling import settle_ratings

    if settle:
        count = settle_ratings(folder, tier, settle, tolerance=tolerance, finished=finished)
        say(f"Settled {count:,} more.\n")
    with showing_progress() as progress:
        found = rater_agreement(
            folder, tier, tolerance=tolerance, finished=finished, progress=progress
        )
    if not found.recordings:
        raise VoxlensError(
            f"{folder}: No rater has labelled {found.tier.name!r} yet. Mark the tier as rated, "
            "and have each rater label it under their own name."
        )
    summary = sections.summary(found)
    say(f"{summary.headline}. {summary.sentence}")
    for table in (sections.progress_table(found), *sections.figure_tables(found)):
        _print(table)
    for pair in found.pairs:
        if pair.confusion:
            _print(sections.confusion_table(pair))
    say(f"\n{sections.settling_text(found)}.")
    if out:
        found.write(out)
        say(f"Wrote {out}")


def _print(table: "Table") -> None:
    from rich.console import Console
    from rich.table import Table as Grid

    grid = Grid(*map(printable, table.header), box=None, pad_edge=False)
    for column in grid.columns:
        column.overflow = "fold"
    for row in table.rows:
        grid.add_row(*map(printable, row))
    say(f"\n{table.caption}")
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    console.print(grid)
    if table.note:
        say(table.note)
