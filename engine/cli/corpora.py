"""Published corpora as studies."""

import typer

app = typer.Typer()
