"""A model from a study that was recorded with a protocol."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from engine.cli import options
from engine.cli.console import remark, say, showing_progress
from engine.cli.study import StudyFolder

app = typer.Typer()


@app.command()
def train(
    folder: StudyFolder,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the model and its report.")],
    name: Annotated[
        str | None, Option(metavar="TEXT", help="The model's name. By default, the study's.")
    ] = None,
    recipe: Annotated[str, Option(metavar="NAME|FILE", help="The method.")] = "protocol",
    seed: options.Seed = 0,
    pdf: options.Pdf = False,
) -> None:
    """Train a model on load tasks against their easy twins, and test it on unseen speakers."""
    from engine.reports.summary_text import result_lines
    from engine.workflows.protocol.training import MODEL_FILE, train_on_protocol

    with showing_progress() as progress:
        trained = train_on_protocol(
            folder, name=name, recipe=recipe, seed=seed, out=out, pdf=pdf, progress=progress
        )
    say(*result_lines(trained.results))
    say(trained.model.card.notice)
    remark(f"Wrote {out / MODEL_FILE} and {out / 'report.html'}. The study keeps both too.")
