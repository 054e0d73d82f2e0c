"""The study's SQLite file: its format, its transactions, and its failures in plain words."""

import re
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import VoxlensError
from engine.files import replacing
from engine.locations import STUDY_FILE
from engine.study.store.vetting import add_checks, damaged_table, foreign_part
from engine.text import folded

_SCHEMAS = ("schema.sql", "schema_2.sql")
STUDY_FORMAT = len(_SCHEMAS)
_APPLICATION_ID = int.from_bytes(b"VXLN")
_WAIT_FOR_OTHERS_S = 20
_CAUSES = {
    "SQLITE_FULL": "The disk is full. Free some space, then try again.",
    "SQLITE_IOERR": "The disk or network drive failed, or is full. Check it, then try again.",
    "SQLITE_READONLY": "The study's folder is read-only. Copy it to a place where you can write.",
    "SQLITE_CANTOPEN": "The study's folder is read-only or out of reach. Check it, then try again.",
    "SQLITE_BUSY": "Another program is using the study. Close it, then try again.",
    "SQLITE_CORRUPT": "The database is damaged. Restore the study from a backup.",
    "SQLITE_TOOBIG": "A study keeps nothing over 1 GB, such as a model. Train a smaller one.",
    "SQLITE_NOTADB": "This is not a Voxlens study's database. Restore it from a backup.",
}
_SIGNS_OF_DAMAGE = ("Could not decode", "malformed JSON", "unsupported file", "user-defined")
"""How the messages begin that have no code of their own."""

Row = tuple[Any, ...]


class Database:
    """Safe to share between threads. Only the holder of the current `ticket` can write."""

    def __init__(self, folder: Path, ticket: str | None) -> None:
        self.file = folder / STUDY_FILE
        self.ticket = ticket
        self._lock = threading.RLock()
        with self._explaining():
            self._connection = sqlite3.connect(
                f"{_uri(self.file)}?mode={'rw' if ticket else 'ro'}",
                uri=True,
                timeout=_WAIT_FOR_OTHERS_S,
                isolation_level=None,
                check_same_thread=False,
            )
        try:
            self._prepare()
        except VoxlensError:
            self.close()
            raise

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Row]:
        with self._lock, self._explaining():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(query, values)), None)

    def check_values(self, *, thorough: bool = False) -> None:
        """`thorough` takes in the annotations too, which may be millions."""
        if table := damaged_table(self.rows, thorough=thorough):
            raise VoxlensError(f"{self.file}, table {table}: {_CAUSES['SQLITE_CORRUPT']}")

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Around the making of objects from stored JSON and dates."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            raise VoxlensError(f"{self.file}: {_CAUSES['SQLITE_CORRUPT']}") from error

    @contextmanager
    def writing(self, *, claim: bool = False) -> Iterator[sqlite3.Connection]:
        """All of the block is on disk when it ends, or none of it. Blocks may nest."""
        if not self.ticket:
            raise VoxlensError(f"{self.file.parent}: The study is open for reading only.")
        with self._lock, self._explaining():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                self._check_ticket(claim)
                yield self._connection
                self._connection.commit()
            finally:
                self._connection.rollback()

    def upgrade(self) -> None:
        """To the present format, wholly or not at all."""
        if (found := self.value("PRAGMA user_version")) == STUDY_FORMAT:
            return
        with self._lock, self._explaining():
            try:
                self._connection.executescript(f"BEGIN IMMEDIATE; {_schema_since(found)} COMMIT;")
            finally:
                self._connection.rollback()

    def request_scrub(self) -> None:
        with self.writing() as connection:
            connection.execute("REPLACE INTO settings VALUES ('scrub', 'due')")

    def scrub_if_requested(self) -> None:
        """Rebuild the file. Deleting zeroes a row, but not copies left by earlier page splits."""
        if self.value("SELECT 1 FROM settings WHERE key = 'scrub'"):
            self.rows("VACUUM")
            with self.writing() as connection:
                connection.execute("DELETE FROM settings WHERE key = 'scrub'")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _check_ticket(self, claim: bool) -> None:
        if claim:
            self._connection.execute("REPLACE INTO settings VALUES ('writer', ?)", [self.ticket])
        elif self.value("SELECT value FROM settings WHERE key = 'writer'") != self.ticket:
            raise VoxlensError(
                f"{self.file.parent}: Another window has taken over this study, so the change was "
                "not saved. Open the study again."
            )

    def _prepare(self) -> None:
        found = self.value("PRAGMA user_version")
        if self.value("PRAGMA application_id") != _APPLICATION_ID or found < 1:
            raise VoxlensError(f"{self.file}: {_CAUSES['SQLITE_NOTADB']}")
        if found > STUDY_FORMAT:
            raise VoxlensError(
                f"{self.file.parent}: A newer Voxlens wrote this study (format {found}; this one "
                f"reads up to {STUDY_FORMAT}). Update Voxlens. The study was not changed."
            )
        # The default rollback journal stays: a write-ahead log is unsafe on network drives.
        for pragma in (
            "foreign_keys = ON",
            "fullfsync = ON",  # On macOS, a plain sync leaves data in the drive's own cache.
            "secure_delete = ON",
            "synchronous = EXTRA",
            "trusted_schema = OFF",
        ):
            self.rows(f"PRAGMA {pragma}")
        if part := foreign_part(self.rows, _scripts(0, found)):
            raise VoxlensError(
                f"{self.file}: Another program has added, changed or removed the {part}, so the "
                "study is not safe to open. Undo that, or restore the study from a backup."
            )
        self._connection.create_function("folded", 1, folded, deterministic=True)
        add_checks(self._connection)
        if found < STUDY_FORMAT and not self.ticket:
            # A reader may not upgrade the file, so the newer tables stand empty in memory.
            tables = _scripts(found).replace("CREATE TABLE", "CREATE TEMP TABLE")
            with self._explaining():
                self._connection.executescript(f"PRAGMA temp_store = MEMORY; {tables}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = "_".join((getattr(error, "sqlite_errorname", None) or "").split("_")[:2])
            if str(error).startswith(_SIGNS_OF_DAMAGE):
                code = "SQLITE_CORRUPT"
            if code not in _CAUSES:
                raise
            raise VoxlensError(
                f"{self.file.parent}: {_CAUSES[code]} What was saved before is unchanged."
            ) from error


def _uri(file: Path) -> str:
    """SQLite refuses a host name in a URI, so a Windows share goes into the path."""
    return re.sub("^file://(?!/)", "file:////", file.as_uri())


@cache
def _scripts(after: int, until: int = STUDY_FORMAT) -> str:
    files = map(Path(__file__).with_name, _SCHEMAS[after:until])
    return "".join(file.read_text(encoding="utf-8") for file in files)


def _schema_since(found: int) -> str:
    return f"{_scripts(found)} PRAGMA user_version = {STUDY_FORMAT};"


def create_database(folder: Path) -> None:
    with (
        closing(sqlite3.connect(":memory:")) as connection,
        replacing(folder / STUDY_FILE) as draft,
    ):
        connection.executescript(f"PRAGMA application_id = {_APPLICATION_ID}; {_schema_since(0)}")
        draft.write_bytes(connection.serialize())
