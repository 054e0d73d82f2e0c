"""The sittings at which a protocol was run, each with its consent and its ratings."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from engine.errors import VoxlensError
from engine.study.store.database import Database


@dataclass(frozen=True)
class GivenConsent:
    text: str
    given: datetime
    taken_by: str


@dataclass(frozen=True)
class Run:
    token: str
    """Random, and the same in every copy of the study."""
    participant_id: int
    participant: str
    visit: str
    protocol: str
    """Its name."""
    steps: tuple[str, ...]
    """The running order."""
    consent: GivenConsent


@dataclass(frozen=True)
class Rating:
    step: str
    scale: str
    given: datetime
    value: int


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Run]:
        """By participant, then in the order that they were added."""
        return self._where("1", [])

    def find(self, token: str) -> Run | None:
        return next(iter(self._where("r.token = ?", [token])), None)

    def get(self, token: str) -> Run:
        return self._where("r.id = ?", [self.id_of(token)])[0]

    def id_of(self, token: str) -> int:
        if (found := self._database.value("SELECT id FROM runs WHERE token = ?", [token])) is None:
            raise VoxlensError(
                "The study holds no consent for this visit, so nothing can be recorded or filed "
                "for it. Begin the visit again."
            )
        return int(found)

    def source(self, run: Run) -> str:
        """The protocol's text, as it was run."""
        return str(
            self._database.value(
                "SELECT source FROM runs r JOIN protocols p ON p.id = r.protocol WHERE r.id = ?",
                [self.id_of(run.token)],
            )
        )

    def add(self, run: Run, visit: int, source: str) -> Run:
        """The run as it is stored, where whose it is follows from `visit`."""
        consent = [run.consent.text, run.consent.given.isoformat(), run.consent.taken_by]
        with self._database.writing() as connection:
            [(protocol,)] = connection.execute(
                "INSERT INTO protocols (name, source) VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET name = name RETURNING id",
                [run.protocol, source],
            )
            connection.execute(
                "INSERT INTO runs (token, visit, protocol, steps, consent_text, "
                "consent_given, consent_taken_by) VALUES (?, ?, ?, ?, ?, ?, ?)",
                [run.token, visit, protocol, json.dumps(run.steps), *consent],
            )
            return self.get(run.token)

    def ratings(self, run: Run) -> list[Rating]:
        """The earliest first."""
        rows = self._database.rows(
            "SELECT step, scale, given, value FROM ratings WHERE run = ? ORDER BY given",
            [self.id_of(run.token)],
        )
        with self._database.parsing():
            return [
                Rating(step, scale, datetime.fromisoformat(given), value)
                for step, scale, given, value in rows
            ]

    def add_ratings(self, run: Run, ratings: Iterable[Rating]) -> None:
        with self._database.writing() as connection:
            number = self.id_of(run.token)
            connection.executemany(
                "REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)",
                [[number, r.step, r.scale, r.given.isoformat(), r.value] for r in ratings],
            )

    def skips(self, run: Run) -> set[str]:
        rows = self._database.rows("SELECT step FROM skips WHERE run = ?", [self.id_of(run.token)])
        return {step for (step,) in rows}

    def add_skips(self, run: Run, steps: Iterable[str]) -> None:
        with self._database.writing() as connection:
            number = self.id_of(run.token)
            connection.executemany("REPLACE INTO skips VALUES (?, ?)", [[number, s] for s in steps])

    def _where(self, condition: str, values: Sequence[object]) -> list[Run]:
        rows = self._database.rows(
            "SELECT r.token, p.id, p.name, v.name, t.name, r.steps, r.consent_text, "
            "r.consent_given, r.consent_taken_by FROM runs r JOIN visits v ON v.id = r.visit "
            "JOIN participants p ON p.id = v.participant JOIN protocols t ON t.id = r.protocol "
            f"WHERE {condition} ORDER BY p.key, r.id",
            values,
        )
        with self._database.parsing():
            return [
                Run(
                    token,
                    person,
                    name,
                    visit,
                    protocol,
                    tuple(json.loads(steps)),
                    GivenConsent(text, datetime.fromisoformat(given), taken_by),
                )
                for token, person, name, visit, protocol, steps, text, given, taken_by in rows
            ]
