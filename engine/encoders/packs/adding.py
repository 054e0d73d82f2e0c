"""Adding a pack's models: every one is checked in a draft before the first is put in place."""

import shutil
from pathlib import Path

from engine.encoders.packs.archive import Advance, OpenPack, PackedModel
from engine.encoders.packs.kinds import Packable, files_of, packable, take_in
from engine.encoders.registry import find_published_model
from engine.encoders.sources.drafts import draft_room, drafting
from engine.encoders.sources.model_folder import file_checksum
from engine.encoders.sources.own_checkpoints import FOLDER, FolderCheckpoint
from engine.errors import VoxlensError
from engine.locations import keeping_weights_in, weights_folder


def add_models(pack: OpenPack, replace: bool, advance: Advance) -> None:
    models = [(model, _weights_of(model)) for model in pack.manifest.models]
    new = [model for model, weights in models if _is_new(model, weights, replace)]
    with draft_room(weights_folder()) as room:
        _check_space(room, pack)
        checked, places = room / "checked", []
        for model, weights in models:
            with keeping_weights_in(checked):
                taken = _take(pack, model, weights, room / "extracted", advance)
            places += [each.relative_to(checked) for each in taken if model in new]
        for place in dict.fromkeys(places):
            with drafting(weights_folder() / place) as draft:
                (checked / place).rename(draft)


def _weights_of(model: PackedModel) -> Packable:
    weights = packable(find_published_model(model.name).weights)
    # Preparing another model could start a download.
    if any(find_published_model(use).weights.name != weights.name for use in model.uses):
        raise VoxlensError(f"The pack's entry for {model.name} names another model. Make it again.")
    return weights


def _is_new(model: PackedModel, weights: Packable, replace: bool) -> bool:
    """Published weights that differ are damaged. Any others may be the only copy."""
    if weights.need():
        return True
    here, packed = files_of(weights), {file.name: file.sha256 for file in model.files}
    if all(packed.get(file.name) == file_checksum(file) for file in here):
        return False
    if isinstance(weights, FolderCheckpoint):
        if weights.name.startswith(FOLDER) and weights.folder.path != weights.packed_copy:
            raise VoxlensError(
                f"{weights.folder.path} holds another model than the pack's {weights.name}, so "
                "nothing was added. Move that folder, and add the pack again."
            )
        if not replace:
            raise VoxlensError(
                f"This machine has another {weights.name}, and models trained on it would stop "
                "working, so nothing was added. To replace it, run: voxlens models unpack FILE "
                "--replace"
            )
    return True


def _check_space(room: Path, pack: OpenPack) -> None:
    """One model at a time lies there twice."""
    largest = max(sum(file.size for file in model.files) for model in pack.manifest.models)
    if (needed := pack.manifest.size + largest) > (free := shutil.disk_usage(room).free):
        raise VoxlensError(
            f"{weights_folder()}: Adding the pack takes {needed / 1e6:,.0f} MB, and "
            f"{free / 1e6:,.0f} MB are free. Make room, or set VOXLENS_WEIGHTS to another disk."
        )


def _take(
    pack: OpenPack, model: PackedModel, weights: Packable, folder: Path, advance: Advance
) -> list[Path]:
    folder.mkdir()
    for file in model.files:
        pack.extract(file, folder, advance)
    try:
        taken = take_in(weights, folder / model.files[0].name)
    except VoxlensError as error:
        # The folder is a draft, which the user will never see.
        cause = str(error).replace(str(folder), "pack")
        raise VoxlensError(
            f"The pack's {weights.name} cannot be used, so nothing was added. {cause}"
        ) from error
    shutil.rmtree(folder)
    return taken
