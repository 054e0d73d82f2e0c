"""Which files a model of each kind travels as, and how they are taken in."""

from pathlib import Path

from engine.encoders.byols import holds_byols
from engine.encoders.networks.byols_shape import read_shape
from engine.encoders.sources.byols import PublishedByols
from engine.encoders.sources.drafts import drafting
from engine.encoders.sources.own_checkpoints import FOLDER, PACKED_PLACE, FolderCheckpoint
from engine.encoders.sources.saved_models import SavedModel
from engine.encoders.training.folder import HEARD, RECORD
from engine.encoders.weights import PublishedWeights, Weights
from engine.errors import VoxlensError

Packable = PublishedWeights | PublishedByols | FolderCheckpoint


def packable(weights: Weights) -> Packable:
    if isinstance(weights, Packable):
        return weights
    if isinstance(weights, SavedModel):
        raise VoxlensError(
            f"{weights.name} cannot travel in a pack: it is a program, with no published checksum. "
            f"Carry its publisher's archive, and run: voxlens models add {weights.name} ARCHIVE"
        )
    raise VoxlensError(f"{weights.name} has no files to put in a pack. Leave it out.")


def files_of(weights: Packable) -> list[Path]:
    """Of a model that is on this machine. The weights come first."""
    if isinstance(weights, FolderCheckpoint):
        folder = weights.folder
        files = [folder.weights, *folder.files(), folder.path / HEARD, folder.path / RECORD]
        return [file for file in dict.fromkeys(files) if file and file.is_file()]
    companions = weights.companions if isinstance(weights, PublishedWeights) else ()
    return [weights.path, *map(weights.path.with_name, companions)]


def take_in(weights: Packable, file: Path) -> list[Path]:
    """With every check of `voxlens models add`. It gives the new files, or their one folder."""
    if weights.name.startswith(FOLDER):
        assert isinstance(weights, FolderCheckpoint)
        return [_keep_copy(weights, file.parent)]
    weights.add(file)
    return [weights.folder.path] if isinstance(weights, FolderCheckpoint) else files_of(weights)


def _keep_copy(weights: FolderCheckpoint, folder: Path) -> Path:
    """Among the weights, since a pack must never choose a place to write."""
    given = FolderCheckpoint(str(folder.absolute()))
    if not given.folder.is_whole() or not (file := given.folder.weights):
        raise VoxlensError("Some of its files are missing.")
    if holds_byols(given):
        from engine.encoders.networks.byols import load_network

        load_network(file, read_shape(folder))
    else:
        given.shape.network(file, given.shape.blocks)
    with drafting(weights.packed_copy) as draft:
        draft.mkdir()
        for each in files_of(given):
            each.rename(draft / each.name)
        (draft / PACKED_PLACE).write_text(weights.place, encoding="utf-8")
    return weights.packed_copy
