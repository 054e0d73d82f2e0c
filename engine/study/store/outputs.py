"""The models and results that a study keeps, and whose data went into each."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from engine.classifiers.traces import without_traces
from engine.study.store.database import Database
from engine.text import folded

Kind = Literal["model", "result"]
SUFFIXES = {"model": ".voxmodel", "result": ".zip"}


@dataclass(frozen=True)
class Output:
    id: int
    token: str
    """Random, and the same in every copy of the study."""
    kind: Kind
    name: str
    created: str
    """ISO 8601, in UTC."""
    summary: str
    """A line that names nobody."""
    outdated: bool
    """Someone in it has withdrawn. A model needs retraining, and a result's files are gone."""


class Outputs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Output]:
        """The newest first."""
        rows = self._database.rows(
            "SELECT id, token, kind, name, created, summary, outdated FROM outputs "
            "ORDER BY created DESC, id DESC"
        )
        return [Output(*row) for row in rows]

    def add(
        self, kind: Kind, name: str, summary: str, content: bytes, participants: Iterable[str]
    ) -> None:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        self.insert(
            Output(0, secrets.token_hex(16), kind, name, created, summary, False),
            content,
            participants,
        )

    def insert(self, output: Output, content: bytes | None, participants: Iterable[str]) -> None:
        """It is outdated from the start if one of `participants` has withdrawn meanwhile."""
        keys = {folded(name) for name in participants}
        with self._database.writing() as connection:
            [(number,)] = connection.execute(
                "INSERT INTO outputs (token, kind, name, created, summary, content) "
                "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                [output.token, output.kind, output.name, output.created, output.summary, content],
            )
            present = connection.executemany(
                "INSERT INTO subjects SELECT ?, id FROM participants WHERE key = ?",
                [(number, key) for key in keys],
            )
            if output.outdated or max(0, present.rowcount) < len(keys):
                self.outdate([number])

    def content(self, output: Output) -> bytes | None:
        return self._database.value("SELECT content FROM outputs WHERE id = ?", [output.id])

    def is_note(self, output: Output) -> bool:
        """Whether it only names an encoder that was trained on the study, and lies elsewhere."""
        return (
            self._database.value("SELECT length(content) FROM outputs WHERE id = ?", [output.id])
            == 0
        )

    def participants(self, output: Output) -> list[str]:
        rows = self._database.rows(
            "SELECT name FROM subjects JOIN participants ON id = participant WHERE output = ?",
            [output.id],
        )
        return [name for (name,) in rows]

    def involving(self, participant: int) -> list[Output]:
        rows = self._database.rows(
            "SELECT output FROM subjects WHERE participant = ?", [participant]
        )
        return [output for output in self.all() if (output.id,) in rows]

    def outdate(self, outputs: Iterable[int]) -> None:
        """A result's files name people, so they go. A model loses what could identify them."""
        with self._database.writing() as connection:
            for number in outputs:
                [(kind, content)] = self._database.rows(
                    "SELECT kind, content FROM outputs WHERE id = ?", [number]
                )
                kept = (content and without_traces(content)) if kind == "model" else None
                connection.execute(
                    "UPDATE outputs SET outdated = 1, content = ? WHERE id = ?", [kept, number]
                )
