"""Commands for the weights of encoders and transcribers."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli.console import remark, showing_progress

app = typer.Typer(help="List, download or add encoders and transcribers.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="As `voxlens models list` shows it.")]


@app.command("list")
def list_models() -> None:
    """Show each model's size, licence and state."""
    from engine.encoders.registry import PUBLISHED_MODELS

    for name, model in PUBLISHED_MODELS.items():
        state = "ready" if model.is_prepared() else "not on this machine"
        print(f"{name:<18}{model.weights.size / 1e6:5.0f} MB  {model.weights.licence:<12}{state}")


@app.command()
def get(name: Name) -> None:
    """Download a model from its publisher."""
    from engine.workflows.weights import fetch_weights

    with showing_progress() as progress:
        fetch_weights(name, progress)
    remark(f"{name} is ready.")


@app.command()
def add(name: Name, path: Annotated[Path, typer.Argument(metavar="PATH", readable=False)]) -> None:
    """Take a model's published file or folder from this machine, with no network."""
    from engine.workflows.weights import add_weights

    with showing_progress() as progress:
        add_weights(name, path, progress)
    remark(f"{name} is ready.")
