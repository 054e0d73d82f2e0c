"""Any Whisper, wav2vec2, HuBERT or WavLM that the user names: in a folder, or on the hub."""

import hashlib
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.encoders.layered import LayeredEncoder
from engine.encoders.networks.architectures import Shape
from engine.encoders.sources.drafts import drafting
from engine.encoders.sources.hub_models import download_model
from engine.encoders.sources.model_folder import CONFIG, WEIGHT_NAMES, ModelFolder
from engine.encoders.training.folder import HEARD, described, heard_in
from engine.encoders.weights import OR_A_PACK, Need
from engine.errors import MissingWeightsError, VoxlensError
from engine.locations import find_weights, weights_folders
from engine.progress import Progress

HUB, FOLDER = "hub:", "folder:"
PACKED_PLACE = "place.txt"
"""In a pack's copy of a folder: where the folder lay."""
_PART = r"[A-Za-z0-9]+([._-]{1,2}[A-Za-z0-9]+)*"
_REPOSITORY = re.compile(f"{_PART}/{_PART}")
_BY_HAND = "added-by-hand"
"""With no network, nothing shows that the files are the repository's."""
_CONTENTS = f"{CONFIG}, and {WEIGHT_NAMES[0]} or {WEIGHT_NAMES[2]}"


@dataclass(frozen=True)
class FolderCheckpoint:
    """Read where it lies. Its identity comes from its content, so a changed model is noticed."""

    place: str

    licence = "Its publisher's"

    def __post_init__(self) -> None:
        # Windows would sign in to that server as soon as someone's recipe was opened.
        if re.match(r"[/\\]{2}|\\\?\?", self.place):
            raise VoxlensError(
                f"{self.name} is on another machine. Copy the folder here, or give it a drive."
            )
        if not self.place or not self.place.isprintable():
            raise VoxlensError(f"Give a path after {FOLDER}, as in {FOLDER}models/my-hubert.")

    @property
    def name(self) -> str:
        return FOLDER + self.place

    @property
    def repository(self) -> str:
        return described(self.folder.path, f"the model in the folder {Path(self.place).name}")

    @property
    def folder(self) -> ModelFolder:
        at_home = re.match(r"~[/\\]", self.place)
        named = ModelFolder(Path.home() / self.place[2:] if at_home else Path(self.place))
        packed = ModelFolder(self.packed_copy)
        return packed if not named.is_whole() and packed.is_whole() else named

    @property
    def packed_copy(self) -> Path:
        """Where a model pack puts it, on a machine that has no such folder."""
        return find_weights(f"folders/{hashlib.sha256(self.place.encode()).hexdigest()[:16]}")

    @property
    def size(self) -> int:
        return 0 if self.need() else sum(file.stat().st_size for file in self.folder.files())

    @property
    def shape(self) -> Shape:
        return self._present().shape()

    @property
    def identity(self) -> str:
        return f"{self.shape.model_type}-{self._present().checksum()[:12]}"

    def need(self) -> Need | None:
        remedy = f"Put the model's files in {self.folder.path.absolute()}: {_CONTENTS}. {OR_A_PACK}"
        return None if self.folder.is_whole() else Need("file", remedy)

    def fetch(self, progress: Progress) -> Path:
        weights = self._present().weights
        assert weights
        return weights

    def add(self, source: Path) -> None:
        raise VoxlensError(f"{self.name} is read where it lies, so there is nothing to add.")

    def _present(self) -> ModelFolder:
        if need := self.need():
            raise MissingWeightsError(f"{self.name} is not on this machine. {need.remedy}")
        return self.folder


@dataclass(frozen=True)
class HubCheckpoint(FolderCheckpoint):
    """A copy of the repository's main branch, as it was when it was fetched."""

    def __post_init__(self) -> None:
        if len(self.place) > 200 or not _REPOSITORY.fullmatch(self.place):
            raise VoxlensError(
                f"{self.name!r} names no repository. Write it as in {HUB}microsoft/wavlm-large."
            )

    @property
    def name(self) -> str:
        return HUB + self.place

    @property
    def repository(self) -> str:
        by_hand = (self.folder.path / _BY_HAND).exists()
        return f"an unverified local copy of {self.place}" if by_hand else self.place

    @property
    def folder(self) -> ModelFolder:
        return ModelFolder(find_weights(f"hub/{self.place}", CONFIG))

    def need(self) -> Need | None:
        remedy = f"Run: voxlens models get {self.name}"
        return None if self.folder.is_whole() else Need("download", remedy)

    def fetch(self, progress: Progress) -> Path:
        if self.need():
            with drafting(self.folder.path) as draft:
                draft.mkdir()
                download_model(self.place, draft, progress)
        return super().fetch(progress)

    def add(self, source: Path) -> None:
        """From a model's folder, or any file in it. It must load before it replaces another."""
        given = ModelFolder(source.parent if source.is_file() else source)
        if not given.weights or not given.is_whole():
            raise VoxlensError(f"{source}: There is no model here. Give a folder with {_CONTENTS}.")
        given.shape().network(given.weights, given.shape().blocks)
        with drafting(self.folder.path) as draft:
            draft.mkdir()
            (draft / _BY_HAND).touch()
            for file in [*given.files(), *given.path.glob(HEARD)]:
                shutil.copyfile(file, draft / file.name)


@dataclass(frozen=True)
class OwnEncoder(LayeredEncoder[FolderCheckpoint]):
    @property
    def heard(self) -> NDArray[np.uint64]:
        """The files that Voxlens fine-tuned it on, if any, so that it is never scored on them."""
        return heard_in(self.weights.folder.path)


def folders_from_packs() -> list[str]:
    """Their names."""
    notes = [each for at in weights_folders() for each in at.glob(f"folders/*/{PACKED_PLACE}")]
    return sorted({FOLDER + note.read_text(encoding="utf-8") for note in notes})


def fetched_from_hub() -> list[HubCheckpoint]:
    configs = [each for folder in weights_folders() for each in folder.glob(f"hub/*/*/{CONFIG}")]
    places = sorted({"/".join(config.parts[-3:-1]) for config in configs})
    return [HubCheckpoint(place) for place in places if _REPOSITORY.fullmatch(place)]
