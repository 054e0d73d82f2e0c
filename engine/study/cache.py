"""Arrays that were slow to compute, kept on disk under a digest of all that went into them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.study.store.vetting import deny_programs

Arrays = dict[str, NDArray[Any]]
COHORT = "cohort"
"""The first ingredient of what was computed from many files. Forgetting any file erases it."""
_FILE_NAME = "embeddings.sqlite"
_WAIT_FOR_OTHERS_S = 60


def cache_key(*ingredients: object) -> bytes:
    """Its start depends on the first ingredient alone. Let that be the audio file's checksum, in
    hexadecimal, so that `forget` can find the entry. More bytes may be added to its end."""
    return _digest(ingredients[0]) + _digest(ingredients)


def _digest(value: object) -> bytes:
    return hashlib.sha256(json.dumps(value).encode()).digest()[:16]


class Cache:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def has(self, key: bytes) -> bool:
        query = "SELECT 1 FROM entries WHERE key = ?"
        return self._connection.execute(query, [key]).fetchone() is not None

    def get(self, key: bytes) -> Arrays | None:
        row = self._connection.execute("SELECT value FROM entries WHERE key = ?", [key]).fetchone()
        if row is None:
            return None
        # As loaded, each array drags 500 bytes of views and buffers, and cohorts hold a million.
        return {name: array.copy() for name, array in safetensors.numpy.load(row[0]).items()}

    def put(self, entries: Mapping[bytes, Arrays]) -> None:
        with self._connection:
            self._connection.executemany(
                "INSERT OR REPLACE INTO entries VALUES (?, ?)",
                [(key, safetensors.numpy.save(arrays)) for key, arrays in entries.items()],
            )

    def forget(self, checksums: Iterable[bytes]) -> None:
        starts = [_digest(COHORT), *(_digest(checksum.hex()) for checksum in checksums)]
        with self._connection:
            self._connection.executemany(
                "DELETE FROM entries WHERE key BETWEEN ? AND ?",
                [(start, start + b"\xff" * len(start)) for start in starts],
            )


@contextmanager
def open_cache(folder: Path) -> Iterator[Cache]:
    file = folder / _FILE_NAME
    try:
        # Embeddings can identify a speaker, so other accounts may not read them.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
    except OSError as error:
        raise _unusable(file, error.strerror) from error
    try:
        with closing(sqlite3.connect(file, timeout=_WAIT_FOR_OTHERS_S)) as connection:
            connection.set_authorizer(deny_programs)
            # While adding too: SQLite moves entries as it grows, and would leave copies behind.
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
            )
            yield Cache(connection)
    except (sqlite3.Error, safetensors.SafetensorError) as error:
        raise _unusable(file, str(error)) from error


def _unusable(file: Path, cause: str | None) -> VoxlensError:
    return VoxlensError(
        f"The embedding cache {file} cannot be used ({cause}). It is safe to delete it, or set "
        "VOXLENS_CACHE to a folder with room."
    )


def forget(folder: Path, checksums: Iterable[bytes]) -> None:
    """Erase all that was computed from the files with these checksums."""
    if (folder / _FILE_NAME).exists():
        with open_cache(folder) as cache:
            cache.forget(checksums)
