"""Participants, their visits, and the columns that describe them or their recordings."""

import json
import secrets
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import VoxlensError
from engine.study.store.database import Database
from engine.text import column_key, folded

RESERVED_COLUMNS = frozenset({"file", "speaker", "visit", "baseline", "start", "end"})
"""A study stands for a table, in which these have a meaning of their own."""


class Scope(StrEnum):
    """What a column's value belongs to."""

    PARTICIPANT = "participant"
    VISIT = "visit"
    RECORDING = "recording"


@dataclass(frozen=True)
class Column:
    name: str
    scope: Scope


@dataclass(frozen=True)
class Participant:
    id: int
    name: str
    fields: dict[str, str]


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Participant]:
        """Also those who have no recording yet."""
        rows = self._database.rows("SELECT id, name, fields FROM participants ORDER BY key")
        return [Participant(number, name, json.loads(fields)) for number, name, fields in rows]

    def find(self, name: str) -> int | None:
        return self._database.value("SELECT id FROM participants WHERE key = ?", [folded(name)])

    def add(self, name: str) -> int:
        """The participant's id, whether new or not."""
        with self._database.writing() as connection:
            if (known := self.find(checked_name(name, "participant"))) is not None:
                return known
            [(number,)] = connection.execute(
                "INSERT INTO participants (name, key) VALUES (?, ?) RETURNING id",
                [name.strip(), folded(name)],
            )
            connection.execute("INSERT INTO tokens VALUES (?, ?)", [secrets.token_hex(16), number])
            return int(number)

    def rename(self, participant: int, name: str) -> None:
        with self._database.writing() as connection:
            if self.find(checked_name(name, "participant")) not in (None, participant):
                raise VoxlensError(f"There is a participant called {name!r} already.")
            connection.execute(
                "UPDATE participants SET name = ?, key = ? WHERE id = ?",
                [name.strip(), folded(name), participant],
            )

    def remove(self, participant: int) -> None:
        """The last step of a withdrawal. Their tokens stay, and belong to nobody."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM participants WHERE id = ?", [participant])
            self._database.request_scrub()

    def discard_empty(self, participant: int) -> None:
        """An id that was a slip. Unlike a withdrawal, it leaves no token."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM tokens WHERE participant = ?", [participant])
            connection.execute("DELETE FROM participants WHERE id = ?", [participant])

    def tokens(self) -> dict[str, int | None]:
        """Whose each is, with None for someone who has withdrawn."""
        return dict(self._database.rows("SELECT token, participant FROM tokens"))

    def add_tokens(self, participant: int | None, tokens: list[str]) -> None:
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO tokens VALUES (?, ?)",
                [(token, participant) for token in tokens],
            )

    def visits(self, participant: int) -> dict[str, dict[str, str]]:
        """Each one's values, by its name."""
        rows = self._database.rows(
            "SELECT name, fields FROM visits WHERE participant = ? ORDER BY id", [participant]
        )
        return {name: json.loads(fields) for name, fields in rows}

    def add_visit(self, participant: int, name: str = "") -> int:
        """The visit's id, whether new or not. A study with one visit each need not name it."""
        with self._database.writing() as connection:
            [(number,)] = connection.execute(
                "INSERT INTO visits (participant, name, key) VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET key = key RETURNING id",
                [participant, name.strip(), folded(name)],
            )
            return int(number)

    def columns(self) -> list[Column]:
        rows = self._database.rows("SELECT name, scope FROM columns ORDER BY id")
        return [Column(name, Scope(scope)) for name, scope in rows]

    def add_column(self, name: str, scope: Scope) -> Column:
        """The study's column of that name, with the scope that it has if it is not new."""
        if column_key(checked_name(name, "column")) in RESERVED_COLUMNS:
            raise VoxlensError(f"A study uses the column name {name!r} itself. Choose another.")
        with self._database.writing() as connection:
            [(known, its_scope)] = connection.execute(
                "INSERT INTO columns (name, key, scope) VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET key = key RETURNING name, scope",
                [name.strip(), column_key(name), scope],
            )
        return Column(known, Scope(its_scope))

    def remove_column(self, column: Column) -> None:
        """With its values and conflicts. `Study.finish_interrupted_work` then scrubs the file."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM columns WHERE name = ?", [column.name])
            connection.execute("DELETE FROM conflicts WHERE subject = ?", [column.name])
            connection.execute(
                f"UPDATE {column.scope}s SET fields = json_patch(fields, ?)",
                [json.dumps({column.name: None})],
            )
            self._database.request_scrub()

    def has_data(self, participant: int) -> bool:
        """Whether they have a recording, a consent or any value."""
        return bool(
            self._database.value(
                "SELECT 1 FROM participants p LEFT JOIN visits v ON v.participant = p.id "
                "LEFT JOIN recordings r ON r.visit = v.id LEFT JOIN runs n ON n.visit = v.id "
                "WHERE p.id = ? AND (r.id OR n.id OR p.fields != '{}' OR v.fields != '{}')",
                [participant],
            )
        )

    def field(self, column: Column, owner: int) -> str:
        """`owner` is the id of a participant, a visit or a recording, by the column's scope."""
        return self._fields(column.scope, owner).get(column.name, "")

    def set_field(self, column: Column, owner: int, value: str) -> None:
        with self._database.writing() as connection:
            fields = self._fields(column.scope, owner) | {column.name: value.strip()}
            connection.execute(
                f"UPDATE {column.scope}s SET fields = ? WHERE id = ?",
                [json.dumps({name: text for name, text in fields.items() if text}), owner],
            )

    def _fields(self, scope: Scope, owner: int) -> dict[str, str]:
        stored = self._database.value(f"SELECT fields FROM {scope}s WHERE id = ?", [owner])
        if stored is None:
            raise VoxlensError(f"That {scope} is no longer in the study.")
        return dict(json.loads(stored))


def checked_name(name: str, what: str) -> str:
    if not folded(name):
        raise VoxlensError(f"A {what} needs a name.")
    return name
