"""The published checkpoint of Hybrid BYOL-S/CvT, which the user brings."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from engine.encoders.sources.drafts import drafting
from engine.encoders.weights import Need
from engine.errors import MissingWeightsError, VoxlensError
from engine.locations import find_weights
from engine.progress import Progress
from engine.text import read_bytes

ALPHA_2 = "byols-alpha2"
_CHECKPOINT = (
    "cvt_s1-d1-e64_s2-d1-e256_s3-d1-e512_BYOLAs64x96-osandbyolaloss6373-e100-bs256-lr0003-rs42.pth"
)
_COMMIT = "115fd81235d2c14ddab4bcf55ed79250711c2a2c"
_URL = f"https://github.com/GasserElbanna/serab-byols/raw/{_COMMIT}/checkpoints/{_CHECKPOINT}"


@dataclass(frozen=True)
class PublishedByols:
    """It is in a git repository and not on the hub, so its known checksum is git's."""

    blob: str = "74a0ba6607277e6afc57c444752735e974de0f80"

    name = "byols"
    licence = "MIT"
    size = 20_065_328

    @property
    def path(self) -> Path:
        return find_weights(f"{self.name}/{self.blob[:12]}/model.pth")

    def need(self) -> Need | None:
        remedy = f"Download {_URL} and run: voxlens models add {self.name} FILE"
        return None if self.path.exists() else Need("file", remedy)

    def fetch(self, progress: Progress) -> Path:
        if need := self.need():
            raise MissingWeightsError(f"Hybrid BYOL-S is not on this machine. {need.remedy}")
        return self.path

    def add(self, source: Path) -> None:
        """The checkpoint, the folder that it is in, or a clone of the repository."""
        places = [source, source / _CHECKPOINT, source / "checkpoints" / _CHECKPOINT]
        file = next(filter(Path.is_file, places), None)
        if file is None or _git_blob(file) != self.blob:
            raise VoxlensError(
                f"{source} is not the published {self.name}"
                f"{': its checksum differs' if file else ''}. One that you pre-trained is "
                f"{ALPHA_2}, or folder:PATH. The published one is at {_URL}"
            )
        with drafting(self.path) as draft:
            shutil.copyfile(file, draft)


def _git_blob(file: Path) -> str:
    content = read_bytes(file)
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
