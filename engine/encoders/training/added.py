"""A name that a recipe can use on any machine, for an encoder that the user trains and adds."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.encoders.sources.drafts import drafting
from engine.encoders.sources.model_folder import CONFIG, ModelFolder
from engine.encoders.sources.own_checkpoints import FOLDER, FolderCheckpoint
from engine.encoders.training.folder import HEARD, RECORD, Options, described, heard_in, read_record
from engine.encoders.weights import Need
from engine.errors import VoxlensError
from engine.locations import find_weights


@dataclass(frozen=True)
class AddedCheckpoint(FolderCheckpoint):
    command: str
    """The one that makes it. Nothing else may take the name."""
    arguments: str
    suits: Callable[[Options], bool]
    """Whether a training with these options made what the name says."""
    check: Callable[[Path], None]
    """Raises a VoxlensError unless the folder's network loads."""

    licence = "Follows what it learnt from"

    @property
    def name(self) -> str:
        return self.place

    @property
    def repository(self) -> str:
        return described(self.folder.path, f"your own {self.name}")

    @property
    def folder(self) -> ModelFolder:
        return ModelFolder(find_weights(self.place, CONFIG))

    def need(self) -> Need | None:
        remedy = f"It has no published weights. {self._how}"
        return None if self.folder.is_whole() else Need("file", remedy)

    def add(self, source: Path) -> None:
        """From the folder, or any file in it."""
        given = ModelFolder(source.parent if source.is_file() else source)
        record = read_record(given.path)
        if not record or record.command != self.command:
            raise VoxlensError(
                f"{source} was not written by `voxlens models {self.command}`, so it cannot be "
                f"{self.name}. {self._how}"
            )
        if not self.suits(record.options):
            raise VoxlensError(
                f"{source} is {record.description}, so it cannot be {self.name}. In a recipe, "
                f"call it {FOLDER}{given.path}. For the real one: {self._how}"
            )
        if not (record.history and given.is_whole() and len(heard_in(given.path))):
            raise VoxlensError(
                f"{given.path}: Its training has not finished, or files are missing. Run the "
                "command again to resume it."
            )
        self.check(given.path)
        with drafting(self.folder.path) as draft:
            draft.mkdir()
            for file in {*given.files(), given.path / RECORD, given.path / HEARD}:
                shutil.copyfile(file, draft / file.name)

    @property
    def _how(self) -> str:
        return (
            f"Make it with `voxlens models {self.command} {self.arguments} --out FOLDER`, then "
            f"run: voxlens models add {self.name} FOLDER"
        )
