"""Commands for the encoders' weights."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli.console import remark, showing_progress

app = typer.Typer(help="List, download or add the encoders' weights.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="As `voxlens models list` shows it.")]


@app.command("list")
def list_encoders() -> None:
    """Show each encoder's size, licence and state."""
    from engine.encoders.registry import ENCODERS

    for name, encoder in ENCODERS.items():
        state = "ready" if encoder.is_prepared() else "not on this machine"
        print(
            f"{name:<14}{encoder.weights.size / 1e6:5.0f} MB  {encoder.weights.licence:<6}{state}"
        )


@app.command()
def get(name: Name) -> None:
    """Download an encoder from its publisher."""
    from engine.workflows.weights import fetch_weights

    with showing_progress() as progress:
        fetch_weights(name, progress)
    remark(f"{name} is ready.")


@app.command()
def add(name: Name, path: Annotated[Path, typer.Argument(metavar="PATH", readable=False)]) -> None:
    """Take an encoder's published file from this machine, with no network."""
    from engine.workflows.weights import add_weights

    with showing_progress() as progress:
        add_weights(name, path, progress)
    remark(f"{name} is ready.")
