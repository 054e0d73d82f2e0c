"""Getting published weights onto this machine, checked against their checksum."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from engine.errors import MissingWeightsError, VoxlensError
from engine.files import replacing
from engine.locations import weights_folder
from engine.progress import Progress

_MEGABYTE = 1_000_000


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
        return weights_folder() / Path(self.repository).name / self.sha256[:12] / self.filename

    def missing(self) -> list[str]:
        return [name for name in self._checksums if not self.path.with_name(name).exists()]

    def fetch(self, progress: Progress) -> Path:
        for name in self.missing():
            with (
                replacing(self.path.with_name(name)) as draft,
                tempfile.TemporaryDirectory(dir=draft.parent) as folder,
            ):
                self._checked(name, self._download(name, Path(folder), progress)).replace(draft)
        return self.path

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
            with replacing(self.path.with_name(name)) as draft:
                shutil.copyfile(file, draft)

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
        with file.open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != self._checksums[filename]:
                raise VoxlensError(
                    f"{file} is not the published {self.name}: its checksum differs. "
                    f"Download it again from {self._url(filename)}"
                )
        return file

    def _download(self, filename: str, folder: Path, progress: Progress) -> Path:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        stage, total = f"Downloading {self.name} (MB)", self.size // _MEGABYTE
        # The companions are too small to move the bar.
        shown = total if filename == self.filename else 0
        furthest = 0

        class Reporter(tqdm):
            """The hub may run two at once, for bytes received and bytes written."""

            received = 0.0

            def __init__(self, *_: Any, **__: Any) -> None:
                super().__init__(disable=True)

            def update(self, n: float | None = 1) -> None:
                nonlocal furthest
                self.received += n or 0
                furthest = max(furthest, int(self.received // _MEGABYTE))
                progress(stage, min(shown, furthest), total)

        progress(stage, 0, total)
        try:
            return Path(
                hf_hub_download(
                    self.repository,
                    filename,
                    revision=self.revision,
                    local_dir=folder,
                    token=False,
                    tqdm_class=Reporter,
                )
            )
        # The hub passes on the errors of several transports, which share no base class.
        except Exception as error:
            cause = getattr(error, "strerror", None) or "huggingface.co could not be reached"
            raise MissingWeightsError(
                f"The {self.name} model is not on this machine, and its download failed: "
                f"{cause}. Connect to the internet and try again. Or fetch {self._all_files} on "
                f"another machine, then run: voxlens models add {self.name} "
                f"{'FOLDER' if self.companions else self.filename}"
            ) from error


class PublishedModel(Protocol):
    """Whatever `voxlens models` can list, get and add."""

    @property
    def weights(self) -> PublishedWeights: ...

    def is_prepared(self) -> bool:
        """Whether it can start at once, with no download and no conversion."""

    def prepare(self, progress: Progress) -> None: ...
