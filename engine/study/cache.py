"""Arrays that were slow to compute, kept on disk under a digest of all that went into them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.numpy
from numpy.typing import NDArray

from engine.errors import VoxlensError
from engine.locations import cache_folder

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


class CachePlace(NamedTuple):
    """A cache as it stood when some work chose its recordings."""

    folder: Path
    erasures: int


class Cache:
    """Work that an erasure has overtaken may still hear someone who withdrew, so from then on its
    entries stay in memory.
    """

    def __init__(self, connection: sqlite3.Connection, erasures: int) -> None:
        self._connection, self._erasures = connection, erasures
        self._unsaved: dict[bytes, bytes] = {}

    def has(self, key: bytes) -> bool:
        query = "SELECT 1 FROM entries WHERE key = ?"
        return key in self._unsaved or self._connection.execute(query, [key]).fetchone() is not None

    def get(self, key: bytes) -> Arrays | None:
        row = self._connection.execute("SELECT value FROM entries WHERE key = ?", [key]).fetchone()
        if (value := row[0] if row else self._unsaved.get(key)) is None:
            return None
        # As loaded, each array drags 500 bytes of views and buffers, and cohorts hold a million.
        return {name: array.copy() for name, array in safetensors.numpy.load(value).items()}

    def put(self, entries: Mapping[bytes, Arrays]) -> None:
        if not entries:
            return
        values = {key: safetensors.numpy.save(arrays) for key, arrays in entries.items()}
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            if _erasures(self._connection) == self._erasures:
                self._connection.executemany("REPLACE INTO entries VALUES (?, ?)", values.items())
            else:
                self._unsaved |= values

    def forget(self, checksums: Iterable[bytes]) -> None:
        starts = [_digest(COHORT), *(_digest(checksum.hex()) for checksum in checksums)]
        with self._connection:
            self._connection.executemany(
                "DELETE FROM entries WHERE key BETWEEN ? AND ?",
                [(start, start + b"\xff" * len(start)) for start in starts],
            )
            self._connection.execute(f"PRAGMA user_version = {_erasures(self._connection) + 1}")


def as_it_stands(folder: Path) -> CachePlace:
    """To be noted before a study's recordings are read. It creates nothing."""
    file = folder / _FILE_NAME
    # A cache that cannot be used is reported by the work that needs it.
    with suppress(sqlite3.Error, OSError):
        if file.is_file():
            with closing(sqlite3.connect(file, timeout=_WAIT_FOR_OTHERS_S)) as connection:
                return CachePlace(folder, _erasures(connection))
    return CachePlace(folder, 0)


@contextmanager
def open_cache(place: Path | CachePlace | None) -> Iterator[Cache]:
    """With no place, this user's own."""
    folder, erasures = place if isinstance(place, CachePlace) else (place or cache_folder(), None)
    file = folder / _FILE_NAME
    try:
        # Embeddings can identify a speaker, so other accounts may not read them.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
    except OSError as error:
        raise _unusable(file, error.strerror) from error
    try:
        with closing(sqlite3.connect(file, timeout=_WAIT_FOR_OTHERS_S)) as connection:
            connection.set_authorizer(_deny_programs)
            # While adding too: SQLite moves entries as it grows, and would leave copies behind.
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
            )
            yield Cache(connection, _erasures(connection) if erasures is None else erasures)
    except (sqlite3.Error, safetensors.SafetensorError) as error:
        raise _unusable(file, str(error)) from error


def _deny_programs(action: int, *names: str | None) -> int:
    """An authorizer under which no trigger or view that a database holds can run."""
    return sqlite3.SQLITE_DENY if names[-1] else sqlite3.SQLITE_OK


def _erasures(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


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
