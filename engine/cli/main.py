"""The entry point. Each command imports its workflow when it runs, so that --help is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from engine.cli import (
    agreement,
    cohorts,
    convert,
    corpora,
    doctor,
    encoder_training,
    models,
    protocol_training,
    protocols,
    recordings,
    segment,
    study,
    training,
)
from engine.cli.console import remark
from engine.errors import VoxlensError

app = typer.Typer(
    help="Score speech, evaluate models on cohorts, and check them for confounds. "
    "For research only: not for diagnosis, lie detection or monitoring people.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(recordings.predict)
app.command()(recordings.replay)
app.command()(cohorts.evaluate)
app.command()(cohorts.audit)
app.command()(cohorts.plan)
app.command()(training.train)
app.command()(training.recipes)
app.command()(recordings.embed)
app.command()(segment.segment)
app.command()(convert.convert)
app.command()(doctor.doctor)
study.app.command()(agreement.agreement)
study.app.add_typer(corpora.app)
study.app.add_typer(protocol_training.app)
models.app.add_typer(encoder_training.app)
app.add_typer(protocols.app, name="protocols")
app.add_typer(study.app, name="study")
app.add_typer(models.app, name="models")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"voxlens {version('voxlens')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None: ...


def main() -> None:
    # Collecting among the libraries' objects, as they load and at exit, costs a quarter second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show should not lose the result.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="voxlens")
    except VoxlensError as error:
        remark(f"Error: {error}")
        sys.exit(2)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        from engine.faults.log import report_in_words

        remark(report_in_words("the command", error))
        sys.exit(1)
