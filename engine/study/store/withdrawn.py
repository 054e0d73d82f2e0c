"""The ids that have withdrawn, so that importing the lab's sheet again brings nobody back.

Each is kept as a salted hash: it answers for an id that is given, and lists none.
"""

import hashlib
import secrets
from collections.abc import Iterable

from engine.study.store.database import Database
from engine.text import folded

_PREFIX = "withdrawn "


class WithdrawnIds:
    def __init__(self, database: Database) -> None:
        self._database = database

    def marks(self) -> list[tuple[str, str]]:
        """Each one's hash, as its key in the settings, and its salt."""
        return self._database.rows(
            "SELECT key, value FROM settings WHERE key GLOB ?", [f"{_PREFIX}*"]
        )

    def add(self, name: str) -> None:
        salt = secrets.token_hex(16)
        self.add_marks([(_key(name, salt), salt)])

    def add_marks(self, marks: Iterable[tuple[str, str]]) -> None:
        with self._database.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO settings VALUES (?, ?)", marks)

    def among(self, names: Iterable[str]) -> set[str]:
        """Less anyone who has been enrolled again since, by hand."""
        if not (marks := self.marks()):
            return set()
        present = {key for (key,) in self._database.rows("SELECT key FROM participants")}
        return {
            name
            for name in set(names)
            if folded(name) not in present and any(_key(name, salt) == key for key, salt in marks)
        }


def _key(name: str, salt: str) -> str:
    return _PREFIX + hashlib.sha256(f"{salt}{folded(name)}".encode(errors="replace")).hexdigest()
