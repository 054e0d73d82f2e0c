"""Commands for the weights of encoders and transcribers."""

from pathlib import Path
from typing import Annotated

import typer

from engine.cli.console import remark, say, showing_progress

app = typer.Typer(
    help="List, download, add or pack encoders and transcribers.", no_args_is_help=True
)
Name = Annotated[
    str, typer.Argument(metavar="NAME", help="As `voxlens models list` shows it, or hub:ORG/NAME.")
]


@app.command("list")
def list_models() -> None:
    """Show each model's size, licence and state, and what any that cannot be downloaded needs."""
    from engine.workflows.weights import list_weights

    entries = list_weights()
    names = max(len(each.name) for each in entries)
    licences = max(len(each.licence) for each in entries)
    for each in entries:
        say(f"{each.name:<{names}}  {each.size_text:>8}  {each.licence:<{licences}}  {each.state}")
    say()
    for each in entries:
        if each.needs and not each.can_get:
            say(f"{each.name}: {each.needs}")
    say("To download one: voxlens models get NAME. With no network: voxlens models add NAME PATH")
    say("To carry some to another machine: voxlens models pack NAME... --out FILE")


@app.command()
def get(name: Name) -> None:
    """Download a model from its publisher."""
    from engine.workflows.weights import fetch_weights

    with showing_progress() as progress:
        fetch_weights(name, progress)
    remark(f"{name} is ready.")


@app.command()
def add(name: Name, path: Annotated[Path, typer.Argument(metavar="PATH", readable=False)]) -> None:
    """Take a model's published file, folder or archive from this machine, with no network."""
    from engine.workflows.weights import add_weights

    with showing_progress() as progress:
        add_weights(name, path, progress)
    remark(f"{name} is ready.")


@app.command()
def pack(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME...",
            help="Encoders and transcribers. A recipe or a model file stands for its encoders.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Such as lab.voxpack.", readable=False)],
) -> None:
    """Put models in one file, for a machine with no network. What is missing is downloaded."""
    from engine.workflows.packs import pack_weights

    with showing_progress() as progress:
        entries = pack_weights(names, out, progress)
    say(*(f"{each.name}: packed. Licence: {each.licence}" for each in entries))
    remark(f"Wrote {out}. On the other machine, run: voxlens models unpack FILE")


@app.command()
def unpack(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False)],
    all_users: Annotated[
        bool, typer.Option("--all-users", help="For everyone here. It takes an administrator.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace other models of the same names.")
    ] = False,
) -> None:
    """Add the models in a pack, with no network."""
    from engine.workflows.packs import unpack_weights

    with showing_progress() as progress:
        entries = unpack_weights(file, all_users=all_users, replace=replace, progress=progress)
    say(*(f"{each.name}: {each.state}. Licence: {each.licence}" for each in entries))
