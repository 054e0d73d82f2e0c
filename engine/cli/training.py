"""The commands that list the methods and make a model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.cli import options
from engine.cli.console import remark, say, showing_progress
from engine.phrases import listed

_MOST_NAMED = 50


def train(
    tables: Annotated[list[Path], Argument(metavar="TABLE...", readable=False)],
    target: options.Target,
    out: Annotated[Path, Option(metavar="MODEL", help="The file to write, such as ours.voxmodel.")],
    recipe: Annotated[str, Option(metavar="NAME|FILE", help="The method.")] = "default",
    positive: options.Positive = None,
    where: options.Where = None,
    notice: Annotated[
        str | None, Option(metavar="TEXT", help="A caution to show wherever its score is shown.")
    ] = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
    scheduler: options.Scheduler = None,
) -> None:
    """Train a model on every labelled row, and save it."""
    from engine.workflows.listening.cluster import on_cluster
    from engine.workflows.train import RESEARCH_ONLY, train

    with on_cluster(scheduler), showing_progress() as progress:
        model = train(
            tables,
            target=target,
            recipe=recipe,
            positive=positive,
            where=where or (),
            notice=notice or RESEARCH_ONLY,
            file_column=file_column,
            speaker_column=speaker_column,
            seed=seed,
            out=out,
            progress=progress,
        )
    card = model.card
    remark(f"Trained on {card.recordings:,} recordings of {card.speakers:,} speakers.")
    for reason, count in card.excluded.items():
        remark(f"Left out {count:,}: {reason}")
        if files := [file for file, own in model.left_out if own == reason]:
            remark(f"  {listed(files, _MOST_NAMED)}")
    remark(f"Wrote {out}. It needs {'a' if card.needs_baseline else 'no'} baseline.")
    if caution := card.recipe.sharing_caution:
        remark(caution)


def recipes(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Names, files or patterns such as 'fuser-*'."),
    ] = None,
) -> None:
    """List the methods, and what each still needs on this machine."""
    from engine.workflows.recipe_list import list_recipes

    found = list_recipes(names or "*")
    width = max(len(each.name) for each in found) + 2
    for each in found:
        state = f"needs {', '.join(each.needs)}" if each.needs else "ready"
        say(f"{each.name:<{width}}{state}")
        if names:
            say(f"    {each.description}")
    remedies = {name: remedy for each in found for name, remedy in each.needs.items()}
    for name, remedy in remedies.items():
        remark(f"{name}: {remedy}")
