"""Commands for protocol files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from engine.cli.console import say
from engine.phrases import counted

if TYPE_CHECKING:
    from engine.protocols.protocol import Protocol

app = typer.Typer(help="List, check and copy protocols.", no_args_is_help=True)
Named = Annotated[str, Argument(metavar="NAME|FILE", help="A shipped protocol, or a TOML file.")]


@app.command("list")
def list_() -> None:
    """List the protocols that ship with Voxlens."""
    from engine.protocols.loading import load_protocol, protocol_names

    for name in protocol_names():
        protocol = load_protocol(name)
        say(f"{name:<10}{_size(protocol):<22}{protocol.description}")


@app.command()
def check(named: Named) -> None:
    """Check a protocol, and show its steps and running orders."""
    from engine.protocols.loading import load_protocol
    from engine.protocols.order import running_orders
    from engine.protocols.review import cautions_about

    protocol = load_protocol(named)
    say(f"{protocol.name} is a valid protocol: {_size(protocol)}.")
    width = max(len(step.name) for step in protocol.steps)
    for number, step in enumerate(protocol.steps, 1):
        length = f"{step.seconds:g} s" if step.seconds else ""
        label = f"{step.task} {step.condition}".strip()
        say(f"{number:>3}  {step.name:<{width}}  {step.kind:<17}{length:>7}  {label}".rstrip())
    say("Participants get these orders in turn:")
    for order in running_orders(protocol):
        say("  " + " ".join(str(protocol.steps.index(step) + 1) for step in order))
    for caution in cautions_about(protocol):
        say(f"Caution: {caution}")


@app.command()
def copy(
    named: Named, out: Annotated[Path, Option(metavar="FILE.toml", help="A new file.")]
) -> None:
    """Copy a protocol out, to translate or adapt it."""
    from engine.protocols.loading import copy_protocol

    copy_protocol(named, out)
    say(f"Wrote {out}")


def _size(protocol: "Protocol") -> str:
    return f"{counted(len(protocol.steps), 'step')}, {protocol.seconds / 60:.1f} min"
