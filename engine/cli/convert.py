"""The command that converts annotation files."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from engine.cli.console import remark


def convert(
    annotations: Annotated[
        Path, Argument(help="A .TextGrid, .eaf, .txt (Audacity), .rttm, .csv or .cha file.")
    ],
    out: Annotated[Path, Argument(help="Its suffix names the format: any of those but .cha.")],
) -> None:
    """Convert annotations to another format, and name what it cannot hold."""
    from engine.workflows.annotation.convert import convert

    for note in convert(annotations, out):
        remark(f"Note: {note}")
    remark(f"Wrote {out}")
