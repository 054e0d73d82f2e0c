"""The tiers and the raters that a study's recordings share."""

import json
from dataclasses import asdict, dataclass

from engine.annotations.tiers import TierKind
from engine.errors import VoxlensError
from engine.limits import MOST_STUDY_TIERS
from engine.study.store.database import Database
from engine.study.store.people import checked_name
from engine.text import folded

FINAL = ""
"""In place of a rater's name: the tier that everyone shares, and that evaluation reads."""


@dataclass(frozen=True)
class Label:
    text: str
    colour: str
    """As #rrggbb. A label's number key is its place in the set."""


@dataclass(frozen=True)
class TierSpec:
    name: str
    kind: TierKind = TierKind.INTERVAL
    labels: tuple[Label, ...] = ()
    rated: bool = False
    """Each rater labels it apart and blind, and their work is then settled into FINAL."""


class Tiers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[TierSpec]:
        return self._where("1")

    def find(self, name: str) -> TierSpec | None:
        return next(iter(self._where("key = ?", folded(name))), None)

    def get(self, name: str) -> TierSpec:
        return self._where("id = ?", self.id_of(name))[0]

    def add(self, tier: TierSpec) -> TierSpec:
        """The study's tier of that name, left as it is if it is not new."""
        with self._database.writing() as connection:
            if known := self.find(checked_name(tier.name, "tier")):
                if known.kind is not tier.kind:
                    raise VoxlensError(
                        f"The study's tier {known.name!r} holds {known.kind}s, not {tier.kind}s. "
                        "Rename one of the two."
                    )
                return known
            if self._database.value("SELECT count(*) FROM tiers") >= MOST_STUDY_TIERS:
                raise VoxlensError(
                    f"A study holds {MOST_STUDY_TIERS:,} tiers at most. Remove some, or give the "
                    "same names to the tiers of every recording."
                )
            connection.execute(
                "INSERT INTO tiers (name, key, labels, rated, kind) VALUES (?, ?, ?, ?, ?)",
                [*_stored(tier), tier.kind],
            )
        return tier

    def change(self, name: str, tier: TierSpec) -> None:
        """Its name, its labels and whether it is rated. Its kind stays."""
        with self._database.writing() as connection:
            if self.find(checked_name(tier.name, "tier")) and folded(name) != folded(tier.name):
                raise VoxlensError(f"There is a tier called {tier.name!r} already.")
            connection.execute(
                "UPDATE tiers SET name = ?, key = ?, labels = ?, rated = ? WHERE id = ?",
                [*_stored(tier), self.id_of(name)],
            )

    def remove(self, name: str) -> None:
        """With its segments in every recording. There is no undoing it."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM tiers WHERE id = ?", [self.id_of(name)])

    def id_of(self, name: str) -> int:
        found = self._database.value("SELECT id FROM tiers WHERE key = ?", [folded(name)])
        if found is None:
            names = ", ".join(tier.name for tier in self.all()) or "none"
            raise VoxlensError(f"The study has no tier called {name!r}. It has: {names}.")
        return int(found)

    def raters(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT name FROM raters WHERE key != ''")]

    def add_rater(self, name: str) -> int:
        """The rater's id, whether new or not."""
        with self._database.writing() as connection:
            [(number,)] = connection.execute(
                "INSERT INTO raters (name, key) VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET key = key RETURNING id",
                [name.strip(), folded(name)],
            )
            return int(number)

    def remove_rater(self, name: str) -> None:
        """A name that was a slip. Nobody's work goes with it."""
        key = [folded(checked_name(name, "rater"))]
        with self._database.writing() as connection:
            if tier := self._database.value(
                "SELECT t.name FROM raters r JOIN layers l ON l.rater = r.id "
                "JOIN tiers t ON t.id = l.tier JOIN segments s ON s.layer = l.id "
                "WHERE r.key = ? AND NOT s.machine LIMIT 1",
                key,
            ):
                raise VoxlensError(f"{name} has segments in the tier {tier!r}. Delete those first.")
            connection.execute("DELETE FROM raters WHERE key = ?", key)

    def _where(self, condition: str, *values: object) -> list[TierSpec]:
        rows = self._database.rows(
            f"SELECT name, kind, labels, rated FROM tiers WHERE {condition} ORDER BY id", values
        )
        with self._database.parsing():
            return [
                TierSpec(name, TierKind(kind), _labels(labels), bool(rated))
                for name, kind, labels, rated in rows
            ]


def _labels(stored: str) -> tuple[Label, ...]:
    return tuple(Label(str(each["text"]), str(each["colour"])) for each in json.loads(stored))


def _stored(tier: TierSpec) -> list[object]:
    labels = json.dumps([asdict(label) for label in tier.labels])
    return [tier.name, folded(tier.name), labels, tier.rated]
