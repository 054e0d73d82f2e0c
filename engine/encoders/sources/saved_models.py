"""A TensorFlow SavedModel that the user brings, as a folder or as the archive that holds it."""

import hashlib
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from engine.encoders.sources.drafts import drafting
from engine.encoders.sources.included import Extra
from engine.encoders.weights import Need, sha256_of
from engine.errors import VoxlensError
from engine.locations import find_weights

TENSORFLOW = Extra(
    "tensorflow", "Install TensorFlow where Voxlens is installed: pip install tensorflow."
)
GRAPH = "saved_model.pb"
_CHECKSUM = "sha256.txt"
_MOST_BYTES = 2_000_000_000
_FAULTS = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class _Member(NamedTuple):
    path: PurePosixPath
    size: int
    open: Callable[[], Any]


@dataclass(frozen=True)
class SavedModel:
    """Its publisher gives no checksum, so the identity carries that of the added files."""

    name: str
    page: str
    size: int
    licence: str
    check: Callable[[Path], object]
    """Raises a VoxlensError unless the model in this folder is of the right kind."""

    @property
    def path(self) -> Path:
        return find_weights(self.name, _CHECKSUM)

    @property
    def checksum(self) -> str:
        return (self.path / _CHECKSUM).read_text()

    def need(self) -> Need | None:
        extra = TENSORFLOW.need()
        if (self.path / _CHECKSUM).is_file():
            return extra
        remedy = f"Download it from {self.page}, then run: voxlens models add {self.name} ARCHIVE"
        return Need("extra", f"{extra.remedy} {remedy}") if extra else Need("file", remedy)

    def add(self, source: Path) -> None:
        if extra := TENSORFLOW.need():
            raise VoxlensError(f"{self.name} cannot be added yet. {extra.remedy}")
        with drafting(self.path) as draft:
            draft.mkdir()
            unpack(source, draft)
            try:
                self.check(draft)
            except VoxlensError as error:
                raise VoxlensError(f"{source}: {error} Download it from {self.page}") from error
            sums = sorted(sha256_of(file) for file in draft.rglob("*") if file.is_file())
            (draft / _CHECKSUM).write_text(hashlib.sha256("".join(sums).encode()).hexdigest())


def unpack(source: Path, folder: Path) -> None:
    """Only the graph, and the plain files of its variables and assets: no name leads elsewhere."""
    source = source.parent if source.name == GRAPH else source
    if not source.exists():
        raise VoxlensError(f"{source}: There is no such file or folder. Check its path.")
    try:
        with _members(source) as members:
            graphs = [each for each in members if each.path.name == GRAPH]
            if len(graphs) != 1:
                raise _no_model(source, f"it holds {len(graphs)} files called {GRAPH}")
            root = graphs[0].path.parent
            parts = (root / "variables", root / "assets")
            wanted = [each for each in members if each.path.parent in parts and _plain(each.path)]
            if sum(each.size for each in graphs + wanted) > _MOST_BYTES:
                raise _no_model(source, "it holds more than 2 GB")
            for member in graphs + wanted:
                target = folder / member.path.relative_to(root)
                target.parent.mkdir(exist_ok=True)
                with member.open() as content, target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
    except _FAULTS as error:
        raise _no_model(source, "it is damaged, or is no .tar.gz or .zip archive") from error


@contextmanager
def _members(source: Path) -> Iterator[list[_Member]]:
    if source.is_dir():
        files = [file for file in source.rglob("*") if file.is_file()]
        yield [
            _Member(PurePosixPath(file.as_posix()), file.stat().st_size, partial(file.open, "rb"))
            for file in files
        ]
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            yield [
                _Member(PurePosixPath(each.filename), each.file_size, partial(archive.open, each))
                for each in archive.infolist()
                if not each.is_dir()
            ]
    else:
        with tarfile.open(source) as tape:
            yield [
                _Member(PurePosixPath(each.name), each.size, partial(tape.extractfile, each))
                for each in tape
                if each.isfile()
            ]


def _plain(path: PurePosixPath) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*", path.name))


def _no_model(source: Path, cause: str) -> VoxlensError:
    return VoxlensError(
        f"{source}: This is not one SavedModel: {cause}. Give the publisher's archive, or the "
        "folder that it unpacks to."
    )
