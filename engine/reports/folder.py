"""Replacing one run's files with the next run's, in a folder that may hold other things."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import replacing

LEDGER = ".voxlens-files.json"
"""The checksums of what we wrote. A name alone does not prove that a file is ours to delete."""


def publish(folder: Path, files: Mapping[str, bytes], *, superseded: Iterable[str]) -> None:
    """Write `files`, and delete those of `superseded` that we wrote and nobody has edited."""
    ledger = _read_ledger(folder)
    stale = {name: ledger.pop(name) for name in superseded if name in ledger and name not in files}
    ledger |= {name: _checksum(content) for name, content in files.items()}
    listing = json.dumps(ledger, indent=2, sort_keys=True).encode()
    # Every draft is complete before any takes its place, so a full disk leaves the last run whole.
    with ExitStack() as drafts:
        for name, content in {LEDGER: listing, **files}.items():
            drafts.enter_context(replacing(folder / name)).write_bytes(content)
    for name, checksum in stale.items():
        _remove_if_unchanged(folder / name, checksum)
    for subfolder in sorted({up for name in stale for up in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / subfolder).rmdir()


def _read_ledger(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def _remove_if_unchanged(path: Path, checksum: str) -> None:
    try:
        if path.is_file() and _checksum(path.read_bytes()) == checksum:
            path.unlink()
    except OSError as error:
        raise VoxlensError(
            f"The new results are written, but {path} is from an earlier run and cannot be "
            f"removed: {error.strerror}. Close it and delete it."
        ) from error


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
