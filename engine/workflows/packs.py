"""Carrying encoders and transcribers to a machine with no network."""

import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.classifiers.model import load_model
from engine.classifiers.recipe import expand_recipes
from engine.encoders.packs.adding import add_models
from engine.encoders.packs.archive import (
    PACK_FORMAT,
    Advance,
    Manifest,
    PackedFile,
    PackedModel,
    open_pack,
    write_pack,
)
from engine.encoders.packs.kinds import files_of, packable
from engine.encoders.registry import PUBLISHED_MODELS, find_published_model
from engine.encoders.sources.downloads import MEGABYTE
from engine.encoders.sources.included import Included
from engine.encoders.sources.model_folder import file_checksum
from engine.encoders.sources.own_checkpoints import FOLDER, HUB
from engine.encoders.weights import PublishedWeights
from engine.errors import VoxlensError
from engine.file_access import can_write_in
from engine.files import PathLike, check_outputs, discard_drafts
from engine.locations import installed_weights_folder, keeping_weights_in, weights_folder
from engine.progress import Progress, ignore_progress
from engine.workflows.models.sources import MODEL_SUFFIX
from engine.workflows.weights import WeightsEntry, describe_weights


def pack_weights(
    names: PathLike | Sequence[PathLike], out: PathLike, progress: Progress = ignore_progress
) -> list[WeightsEntry]:
    """Write a model pack, downloading what is missing, and say what it holds.

    A name is an encoder's or a transcriber's. A recipe or a model file stands for its encoders.
    """
    asked = list(map(str, names if isinstance(names, list | tuple) else [names]))
    check_outputs([Path(out)], map(Path, asked))
    uses: dict[str, list[str]] = {}
    for use in dict.fromkeys(use for name in asked for use in _models_for(name)):
        if not isinstance(weights := find_published_model(use).weights, Included):
            uses.setdefault(packable(weights).name, []).append(use)
    if not uses:
        raise VoxlensError("None of these has files to pack. `voxlens models list` shows which do.")
    files = {name: _fetched(name, progress) for name in uses}
    sources = {file: path for own in files.values() for file, path in own.items()}
    check_outputs([Path(out)], sources.values())
    entries = {name: describe_weights(name) for name in uses}
    models = [
        PackedModel(name=name, licence=each.licence, uses=(*uses[name],), files=(*files[name],))
        for name, each in entries.items()
    ]
    manifest = Manifest(format=PACK_FORMAT, models=tuple(models))
    discard_drafts(Path(out))
    write_pack(Path(out), manifest, sources, _counting("Writing the pack", manifest, progress))
    return list(entries.values())


def unpack_weights(
    pack: PathLike,
    *,
    all_users: bool = False,
    replace: bool = False,
    progress: Progress = ignore_progress,
) -> list[WeightsEntry]:
    """Add a pack's models, all of them or none, and prepare them. It uses no network.

    `all_users` puts them where Voxlens is installed, which takes an administrator. `replace` lets
    them replace other `hub:` or self-trained models of the same names.
    """
    folder = _shared_folder() if all_users else weights_folder()
    with open_pack(Path(pack)) as opened, keeping_weights_in(folder):
        manifest = opened.manifest
        try:
            add_models(opened, replace, _counting("Checking the pack", manifest, progress))
            for use in dict.fromkeys(use for model in manifest.models for use in model.uses):
                find_published_model(use).prepare(progress)
        finally:
            if all_users:
                _let_everyone_read(folder)
        return [describe_weights((*model.uses, model.name)[0]) for model in manifest.models]


def _models_for(name: str) -> Sequence[str]:
    plain = name.strip().lower()
    if plain.startswith(FOLDER):
        # As a model file has it, so that the model finds the pack's copy.
        place = name.strip()[len(FOLDER) :].strip()
        return [name if place[:1] in "~/\\" else FOLDER + str(Path(place).absolute())]
    if plain.startswith(HUB) or plain.partition("@")[0] in PUBLISHED_MODELS:
        return [name]
    if plain.endswith(MODEL_SUFFIX):
        return load_model(name).card.recipe.encoder_names
    try:
        return [encoder for recipe in expand_recipes(name) for encoder in recipe.encoder_names]
    except VoxlensError as error:
        raise VoxlensError(
            f"{name!r} is none of the models that `voxlens models list` shows. {error}"
        ) from error


def _fetched(name: str, progress: Progress) -> dict[PackedFile, Path]:
    weights = packable(find_published_model(name).weights)
    weights.fetch(progress)
    progress(f"Checking {name}", 0, 0)
    if isinstance(weights, PublishedWeights):
        weights.verify()
    return {
        PackedFile(name=file.name, size=file.stat().st_size, sha256=file_checksum(file)): file
        for file in files_of(weights)
    }


def _counting(stage: str, manifest: Manifest, progress: Progress) -> Advance:
    done = 0

    def advance(more: int) -> None:
        nonlocal done
        done += more
        progress(f"{stage} (MB)", done // MEGABYTE, manifest.size // MEGABYTE)

    return advance


def _shared_folder() -> Path:
    folder = installed_weights_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not can_write_in(folder):
        raise VoxlensError(
            f"Cannot write {folder}. Run this as an administrator (with sudo, on Linux and macOS), "
            "or leave out --all-users."
        )
    return folder


def _let_everyone_read(folder: Path) -> None:
    """An administrator's umask often keeps new files private."""
    for path in [*folder.parents[:2], folder, *folder.rglob("*")]:
        with suppress(OSError):
            mode, wanted = stat.S_IMODE(path.stat().st_mode), 0o555 if path.is_dir() else 0o444
            if mode | wanted != mode:
                path.chmod(mode | wanted)
