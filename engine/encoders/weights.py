"""Getting published weights onto this machine, checked against their checksum."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from engine.encoders.sources.downloads import MEGABYTE, cause_of, download
from engine.encoders.sources.drafts import drafting
from engine.errors import MissingWeightsError, VoxlensError
from engine.locations import find_weights
from engine.progress import Progress

OR_A_PACK = "Or add a model pack from a machine that has it: voxlens models unpack FILE"


class Need(NamedTuple):
    """What a model lacks on this machine."""

    kind: Literal["download", "file", "extra"]
    """Voxlens can fetch it; the user must bring or make it; or a package must be installed."""
    remedy: str
    """Whole sentences that say what to do."""


class Weights(Protocol):
    """Where a model comes from. Asking needs no network."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int:
        """The bytes to get, or 0 where there are none or they are not known."""

    @property
    def licence(self) -> str: ...

    def need(self) -> Need | None: ...

    def add(self, source: Path) -> None:
        """Take it from a file or folder on this machine."""


class PublishedModel(Protocol):
    """Whatever `voxlens models` can list, get and add."""

    @property
    def weights(self) -> Weights: ...

    @property
    def description(self) -> str: ...

    def is_prepared(self) -> bool:
        """Whether it can start at once, with no download and no conversion."""

    def prepare(self, progress: Progress) -> None:
        """Download and convert what can be, or raise a MissingWeightsError with the remedy."""


def sha256_of(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


@dataclass(frozen=True)
class PublishedWeights:
    name: str
    repository: str
    revision: str
    sha256: str
    size: int
    licence: str
    filename: str = "model.safetensors"
    companions: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The checksums, by file name, of settings and vocabularies that lie beside the weights."""

    @property
    def path(self) -> Path:
        """Only files that have passed their checksum are ever put here or beside it.

        Two uses of one repository share the folder, and so the download.
        """
        return find_weights(self._place, *self._checksums) / self.filename

    def missing(self) -> list[str]:
        return [name for name in self._checksums if not self.path.with_name(name).exists()]

    def need(self) -> Need | None:
        remedy = f"Run: voxlens models get {self.name}"
        return Need("download", remedy) if self.missing() else None

    def fetch(self, progress: Progress) -> Path:
        for name in self.missing():
            with drafting(self.path.with_name(name)) as draft:
                # A transcriber must lie in one folder, though its weights may be installed.
                if (installed := find_weights(f"{self._place}/{name}")).exists():
                    shutil.copyfile(installed, draft)
                else:
                    self._download(name, draft.parent, progress)
                self._checked(name, draft)
        return self.path

    def verify(self) -> None:
        """That those of its files that are on this machine are still as published."""
        for name, checksum in self._checksums.items():
            if (file := self.path.with_name(name)).exists() and sha256_of(file) != checksum:
                raise VoxlensError(
                    f"{file} is damaged: its checksum differs. Delete it, then run: "
                    f"voxlens models get {self.name}. {OR_A_PACK}"
                )

    def add(self, source: Path) -> None:
        """Take the publisher's file, or a folder that holds it, and its companions beside it."""
        weights = source / self.filename if source.is_dir() else source
        files = {self.filename: weights} | {name: weights.parent / name for name in self.companions}
        for name, file in files.items():
            if not file.is_file():
                raise VoxlensError(
                    f"{file}: There is no such file. Download it from {self._url(name)}"
                )
            self._checked(name, file)
        for name, file in files.items():
            with drafting(self.path.with_name(name)) as draft:
                shutil.copyfile(file, draft)

    @property
    def _place(self) -> str:
        return f"{Path(self.repository).name}/{self.sha256[:12]}"

    @property
    def _checksums(self) -> dict[str, str]:
        return {**self.companions, self.filename: self.sha256}

    @property
    def _all_files(self) -> str:
        beside = f" and, from beside it, {', '.join(self.companions)}" if self.companions else ""
        return self._url(self.filename) + beside

    def _url(self, filename: str) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{filename}"

    def _checked(self, filename: str, file: Path) -> Path:
        if sha256_of(file) != self._checksums[filename]:
            raise VoxlensError(
                f"{file} is not the published {self.name}: its checksum differs. "
                f"Download it again from {self._url(filename)}"
            )
        return file

    def _download(self, filename: str, folder: Path, progress: Progress) -> Path:
        stage, total = f"Downloading {self.name} (MB)", self.size // MEGABYTE
        # The companions are too small to move the bar.
        shown = total if filename == self.filename else 0

        def report(done: int) -> None:
            progress(stage, min(shown, done), total)

        report(0)
        try:
            return download(self.repository, self.revision, filename, folder, report)
        except Exception as error:
            raise MissingWeightsError(
                f"The {self.name} model is not on this machine, and its download failed: "
                f"{cause_of(error)}. Connect to the internet and try again. Or fetch "
                f"{self._all_files} on another machine, then run: voxlens models add {self.name} "
                f"{'FOLDER' if self.companions else self.filename}. {OR_A_PACK}"
            ) from error
