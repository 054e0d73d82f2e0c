"""A study's segments, and the edits that change them."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.annotations.suggestions import clear_of
from engine.annotations.tiers import Segment
from engine.errors import VoxlensError
from engine.study.store.database import Database, Row
from engine.study.store.tiers import FINAL, Tiers
from engine.text import folded

_DIGESTS = 1 << 62
_SEGMENTS = """
    SELECT l.recording, t.name, r.name, s.start, s.end, s.label, s.machine, s.confidence
    FROM layers l JOIN tiers t ON t.id = l.tier JOIN raters r ON r.id = l.rater
        JOIN segments s ON s.layer = l.id
"""
_IN_ORDER = "ORDER BY l.recording, l.tier, l.rater, s.start, s.end, s.label"


@dataclass(frozen=True)
class Layer:
    """One rater's work on one tier of one recording."""

    recording: int
    tier: str
    rater: str = FINAL


@dataclass(frozen=True)
class Edit:
    """Every change is some segments out and some in, so that each can be undone."""

    layer: Layer
    removed: tuple[Segment, ...] = ()
    added: tuple[Segment, ...] = ()
    by_machine: bool = False

    def inverse(self) -> "Edit":
        return replace(self, removed=self.added, added=self.removed)


class Annotations:
    def __init__(self, database: Database, tiers: Tiers) -> None:
        self._database = database
        self._tiers = tiers

    def segments(self, layer: Layer) -> list[Segment]:
        rows = self._database.rows(
            "SELECT start, end, label, machine, confidence FROM segments WHERE layer = ? "
            "ORDER BY start, end, label",
            [self.id_of(layer)],
        )
        return [*map(_segment, rows)]

    def layers(
        self, *, recording: int | None = None, tier: str | None = None, rater: str | None = None
    ) -> dict[Layer, list[Segment]]:
        """Those that have segments, narrowed by whatever is given. Segments are in order."""
        given = {
            "l.recording": recording,
            "t.key": tier and folded(tier),
            "r.key": rater and folded(rater),
        }
        filters = {column: value for column, value in given.items() if value is not None}
        where = " AND ".join(["1", *(f"{column} = ?" for column in filters)])
        rows = self._database.rows(f"{_SEGMENTS} WHERE {where} {_IN_ORDER}", [*filters.values()])
        grouped: dict[Row, list[Segment]] = {}
        for row in rows:
            grouped.setdefault(row[:3], []).append(_segment(row))
        return {Layer(*key): segments for key, segments in grouped.items()}

    def search(
        self, text: str, rater: str = FINAL, most: int = 1000
    ) -> list[tuple[Layer, Segment]]:
        """Labels that hold `text`, in any letter case, among those that `rater` may see."""
        return self._visible(rater, "instr(folded(s.label), ?)", [folded(text)], _IN_ORDER, most)

    def unlabelled(
        self, tier: str, rater: str = FINAL, most: int = 1000
    ) -> list[tuple[Layer, Segment]]:
        return self._visible(rater, "t.key = ? AND s.label = ''", [folded(tier)], _IN_ORDER, most)

    def uncertain(
        self, tier: str, rater: str = FINAL, most: int = 1000
    ) -> list[tuple[Layer, Segment]]:
        """Suggestions, the least confident first."""
        order = "ORDER BY s.confidence, l.recording, s.start"
        return self._visible(rater, "t.key = ? AND s.machine", [folded(tier)], order, most)

    def apply(self, *edits: Edit) -> None:
        """All or none. An edit that no longer fits what is stored is refused."""
        with self._database.writing() as connection:
            for edit in edits:
                self._apply(connection, edit)

    def replacement(self, layer: Layer, segments: Iterable[Segment]) -> Edit:
        """The edit, not yet applied, after which the layer holds just these."""
        before, after = Counter(self.segments(layer)), Counter(segments)
        return Edit(layer, tuple((before - after).elements()), tuple((after - before).elements()))

    def suggestion(self, layer: Layer, segments: Iterable[Segment]) -> Edit:
        """The edit, not yet applied, that renews a layer's suggestions around a person's work."""
        people = [segment for segment in self.segments(layer) if not segment.machine]
        dismissed = self.dismissed(layer)

        def wanted(candidates: Iterable[Segment]) -> list[Segment]:
            return [each for each in candidates if (each.start, each.end) not in dismissed]

        fresh = wanted(clear_of(wanted(replace(each, machine=True) for each in segments), people))
        return replace(self.replacement(layer, [*people, *fresh]), by_machine=True)

    def dismissed(self, layer: Layer) -> set[Row]:
        """The start and end of each segment that a person turned down."""
        number = [self.id_of(layer)]
        return set(self._database.rows("SELECT start, end FROM dismissed WHERE layer = ?", number))

    def add_dismissed(self, layer: Layer, spans: Iterable[Row]) -> None:
        with self._database.writing() as connection:
            number = self._ensure(connection, layer)
            connection.executemany(
                "INSERT OR IGNORE INTO dismissed VALUES (?, ?, ?)", [(number, *s) for s in spans]
            )

    def id_of(self, layer: Layer) -> int | None:
        return self._database.value(
            "SELECT l.id FROM layers l JOIN tiers t ON t.id = l.tier "
            "JOIN raters r ON r.id = l.rater WHERE l.recording = ? AND t.key = ? AND r.key = ?",
            [layer.recording, folded(layer.tier), folded(layer.rater)],
        )

    def begun(self, recording: int) -> list[Layer]:
        """A recording's layers that were ever edited, even if they are empty now."""
        rows = self._database.rows(
            "SELECT t.name, r.name FROM layers l JOIN tiers t ON t.id = l.tier "
            "JOIN raters r ON r.id = l.rater WHERE l.recording = ?",
            [recording],
        )
        return [Layer(recording, *names) for names in rows]

    def versions(self, layer: Layer) -> tuple[int, set[int]]:
        """The digest of what it holds, and those of all that it held before."""
        number = [self.id_of(layer)]
        earlier = self._database.rows("SELECT digest FROM ancestors WHERE layer = ?", number)
        now = self._database.value("SELECT digest FROM layers WHERE id = ?", number)
        return now or 0, {digest for (digest,) in earlier}

    def add_ancestors(self, layer: Layer, digests: Iterable[int]) -> None:
        """Note versions that this layer supersedes, so that a merge does not raise them again."""
        with self._database.writing() as connection:
            number = self._ensure(connection, layer)
            connection.executemany(
                "INSERT OR IGNORE INTO ancestors VALUES (?, ?)",
                [(number, each) for each in digests],
            )

    def _visible(
        self, rater: str, condition: str, values: Sequence[object], order: str, most: int
    ) -> list[tuple[Layer, Segment]]:
        """A rater sees their own layer of a rated tier, and the shared layer of any other."""
        rows = self._database.rows(
            f"{_SEGMENTS} WHERE r.key = iif(t.rated, ?, '') AND {condition} {order} LIMIT ?",
            [folded(rater), *values, most],
        )
        return [(Layer(*row[:3]), _segment(row)) for row in rows]

    def _ensure(self, connection: sqlite3.Connection, layer: Layer) -> int:
        if (known := self.id_of(layer)) is not None:
            return known
        if not self._database.value("SELECT 1 FROM recordings WHERE id = ?", [layer.recording]):
            raise VoxlensError("That recording is no longer in the study.")
        [(number,)] = connection.execute(
            "INSERT INTO layers (recording, tier, rater) VALUES (?, ?, ?) RETURNING id",
            [layer.recording, self._tiers.id_of(layer.tier), self._tiers.add_rater(layer.rater)],
        )
        return int(number)

    def _apply(self, connection: sqlite3.Connection, edit: Edit) -> None:
        layer = self._ensure(connection, edit.layer)
        deleted = connection.executemany(
            "DELETE FROM segments WHERE rowid = (SELECT rowid FROM segments WHERE layer = ? AND "
            "start = ? AND end = ? AND label = ? AND machine = ? AND confidence = ?)",
            [(layer, *_values(segment)) for segment in edit.removed],
        )
        if max(0, deleted.rowcount) != len(edit.removed):
            raise VoxlensError(
                "That segment has changed since it was shown. Look again, and redo it."
            )
        connection.executemany(
            "INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?)",
            [(layer, *_values(segment)) for segment in edit.added],
        )
        if not edit.by_machine:
            for statement, segments in [
                ("INSERT OR IGNORE INTO dismissed VALUES (?, ?, ?)", edit.removed),
                ("DELETE FROM dismissed WHERE layer = ? AND start = ? AND end = ?", edit.added),
            ]:
                connection.executemany(
                    statement, [(layer, s.start, s.end) for s in segments if s.machine]
                )
        before = self._database.value("SELECT digest FROM layers WHERE id = ?", [layer])
        after = (before + digest_of(edit.added) - digest_of(edit.removed)) % _DIGESTS
        connection.execute("INSERT OR IGNORE INTO ancestors VALUES (?, ?)", [layer, before])
        connection.execute("UPDATE layers SET digest = ? WHERE id = ?", [after, layer])


def digest_of(segments: Iterable[Segment]) -> int:
    texts = (f"{each.start} {each.end} {each.machine:d} {each.label}" for each in segments)
    return (
        sum(int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) for text in texts) % _DIGESTS
    )


def _values(segment: Segment) -> Row:
    return (
        int(segment.start),
        int(segment.end),
        segment.label,
        bool(segment.machine),
        float(segment.confidence),
    )


def _segment(row: Row) -> Segment:
    return Segment(row[-5], row[-4], row[-3], bool(row[-2]), row[-1])
