"""Getting published weights onto this machine, checked against their checksum."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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

    @property
    def path(self) -> Path:
        """Only a file that has passed the checksum is ever put here."""
        return weights_folder() / self.name / self.sha256[:12] / self.filename

    @property
    def url(self) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{self.filename}"

    def fetch(self, progress: Progress) -> Path:
        if not self.path.exists():
            with replacing(self.path) as draft, tempfile.TemporaryDirectory(dir=draft.parent) as to:
                self._checked(self._download(Path(to), progress)).replace(draft)
        return self.path

    def add(self, source: Path) -> None:
        """Take the publisher's file, or a folder that holds it, from this machine."""
        source = source / self.filename if source.is_dir() else source
        if not source.is_file():
            raise VoxlensError(f"{source}: There is no such file. Download it from {self.url}")
        with replacing(self.path) as draft:
            shutil.copyfile(self._checked(source), draft)

    def _checked(self, file: Path) -> Path:
        with file.open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != self.sha256:
                raise VoxlensError(
                    f"{file} is not the published {self.name}: its checksum differs. "
                    f"Download it again from {self.url}"
                )
        return file

    def _download(self, folder: Path, progress: Progress) -> Path:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        stage, total = f"Downloading {self.name} (MB)", self.size // _MEGABYTE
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
                progress(stage, min(total, furthest), total)

        progress(stage, 0, total)
        try:
            return Path(
                hf_hub_download(
                    self.repository,
                    self.filename,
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
                f"The {self.name} encoder is not on this machine, and its download failed: "
                f"{cause}. Connect to the internet and try again. Or fetch {self.url} on another "
                f"machine, then run: voxlens models add {self.name} {self.filename}"
            ) from error
