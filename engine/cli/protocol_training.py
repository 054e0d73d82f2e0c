"""A model from a study that was recorded with a protocol."""

import typer

app = typer.Typer()
