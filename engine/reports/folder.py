"""Replacing one run's files with the next run's, in a folder that may hold other things."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import write_together

LEDGER = ".voxlens-files.json"
"""The checksums of what we wrote. A name alone does not prove that a file is ours to delete."""


def publish(folder: Path, files: Mapping[str, bytes], *, superseded: Iterable[str]) -> None:
    """Write `files`, and delete those of `superseded` that we wrote and nobody has edited."""
    ledger = _read_ledger(folder)
    stale = {name: ledger.pop(name) for name in superseded if name in ledger and name not in files}
    ledger |= {name: _checksum(content) for name, content in files.items()}
    listing = json.dumps(ledger, indent=2, sort_keys=True).encode()
    unedited = [name for name, checksum in stale.items() if _has(folder / name, checksum)]
    write_together(
        {folder / name: content for name, content in {LEDGER: listing, **files}.items()},
        removing=[folder / name for name in unedited],
    )
    for subfolder in sorted({up for name in stale for up in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / subfolder).rmdir()


def _read_ledger(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def _has(path: Path, checksum: str) -> bool:
    try:
        return path.is_file() and _checksum(path.read_bytes()) == checksum
    except OSError as error:
        raise VoxlensError(
            f"{path} is from an earlier run and cannot be removed: {error.strerror}. Close it and "
            "delete it."
        ) from error


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
