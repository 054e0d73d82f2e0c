"""The command that checks this computer."""

from typing import Annotated

import typer

from engine.cli.console import say, showing_progress


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print the checks as JSON.")] = False,
) -> None:
    """Check the microphone, GPU, weights, disk and libraries, and say how to fix each.

    It exits with 1 if something that Voxlens needs is broken.
    """
    from engine.workflows.doctor import checkup

    with showing_progress() as progress:
        found = checkup.doctor(progress)
    say(found.to_json() if as_json else str(found))
    raise typer.Exit(0 if found.ok else 1)
