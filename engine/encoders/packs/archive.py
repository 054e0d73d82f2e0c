"""The file: a zip of a manifest, and of each content once, under its checksum."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

from pydantic import BaseModel, Field

from engine.errors import VoxlensError
from engine.files import replacing
from engine.limits import LARGEST_PACK, LARGEST_PACK_MANIFEST, MOST_PACK_FILES

PACK_FORMAT = 1
Advance = Callable[[int], None]
"""Told how many more bytes are done."""

_MANIFEST = "manifest.json"
_BLOCK = 4_000_000
# No folder, and none of the names that Windows takes for a device.
_FILE_NAME = re.compile(
    r"\A(?!(?i:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w.-]{0,99}\.(json|safetensors|bin|ckpt|pth)\Z",
    re.ASCII,
)
# One read of the other methods can fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)
_Text = Annotated[str, Field(min_length=1, max_length=2000)]


class PackedFile(BaseModel, frozen=True):
    name: Annotated[str, Field(pattern=_FILE_NAME)]
    size: Annotated[int, Field(ge=0)]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]

    @property
    def member(self) -> str:
        return f"files/{self.sha256}"


class PackedModel(BaseModel, frozen=True):
    name: _Text
    licence: _Text
    uses: tuple[_Text, ...]
    """The names, with their layers, to prepare where it is added."""
    files: Annotated[tuple[PackedFile, ...], Field(min_length=1)]
    """The weights come first."""


class _Numbered(BaseModel, frozen=True):
    format: Annotated[int, Field(ge=1)]


class Manifest(_Numbered, frozen=True):
    models: Annotated[tuple[PackedModel, ...], Field(min_length=1)]

    @property
    def files(self) -> list[PackedFile]:
        return [file for model in self.models for file in model.files]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def write_pack(
    path: Path, manifest: Manifest, sources: Mapping[PackedFile, Path], advance: Advance
) -> None:
    """Uncompressed, since weights hardly shrink."""
    _check_limits(path, manifest)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
        for file in manifest.files:
            if file.member in archive.namelist():
                advance(file.size)
                continue
            with (
                sources[file].open("rb") as content,
                archive.open(file.member, "w", force_zip64=True) as copy,
            ):
                if _copy(content, copy, advance) != file.sha256:
                    raise VoxlensError(f"{sources[file]} changed while it was read. Try again.")


class OpenPack:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        listing = archive.getinfo(_MANIFEST)
        if listing.file_size > LARGEST_PACK_MANIFEST:
            raise _unusable(path, "its manifest is too large")
        with self._open(listing) as content:
            text = content.read(LARGEST_PACK_MANIFEST)
        if _Numbered.model_validate_json(text).format > PACK_FORMAT:
            raise VoxlensError(f"{path}: A newer Voxlens made this pack. Update Voxlens.")
        self.manifest = Manifest.model_validate_json(text)
        _check_limits(path, self.manifest)
        if any(archive.getinfo(file.member).file_size != file.size for file in self.manifest.files):
            raise _unusable(path, "a file's size is not what its manifest says")

    def extract(self, file: PackedFile, folder: Path, advance: Advance) -> None:
        """Always as a plain file, whatever the zip calls it, and never past its stated size."""
        with (
            (folder / file.name).open("wb") as copy,
            _explaining(self._path),
            self._open(self._archive.getinfo(file.member)) as content,
        ):
            if _copy(content, copy, advance) != file.sha256:
                raise _unusable(self._path, f"the checksum of {file.name} differs")

    def _open(self, member: zipfile.ZipInfo) -> IO[bytes]:
        if member.compress_type not in _METHODS:
            raise _unusable(self._path, "it was compressed again, in a way that Voxlens refuses")
        return self._archive.open(member)


@contextmanager
def open_pack(path: Path) -> Iterator[OpenPack]:
    if not path.is_file():
        raise VoxlensError(f"{path}: There is no such model pack. Check its path.")
    try:
        with _explaining(path):
            pack = OpenPack(path, archive := zipfile.ZipFile(path))
    except OSError as error:
        raise _unusable(path, error.strerror or "it cannot be read") from error
    with archive:
        yield pack


def _copy(content: IO[bytes], copy: IO[bytes], advance: Advance) -> str:
    checksum = hashlib.sha256()
    while block := content.read(_BLOCK):
        checksum.update(block)
        copy.write(block)
        advance(len(block))
    return checksum.hexdigest()


def _check_limits(path: Path, manifest: Manifest) -> None:
    if manifest.size > LARGEST_PACK or len(manifest.files) > MOST_PACK_FILES:
        raise VoxlensError(
            f"{path}: A model pack holds at most {LARGEST_PACK // 10**9} GB in "
            f"{MOST_PACK_FILES:,} files. Make several smaller ones."
        )


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise _unusable(path, "it is damaged, or another kind of file") from error


def _unusable(path: Path, cause: str) -> VoxlensError:
    return VoxlensError(
        f"{path}: This is not a model pack that Voxlens can add: {cause}. Nothing was added. Copy "
        "it again, or make it again with `voxlens models pack`."
    )
