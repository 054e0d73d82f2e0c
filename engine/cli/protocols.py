"""Protocols."""

import typer

app = typer.Typer()
