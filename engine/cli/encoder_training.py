"""Training an encoder."""

import typer

app = typer.Typer()
