"""Taking in values from elsewhere, and keeping both sides wherever they disagree."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from engine.annotations.tiers import SECOND, Segment
from engine.phrases import listed
from engine.study.categories import same_value
from engine.study.store.annotations import Annotations, Layer, digest_of
from engine.study.store.database import Database, Row
from engine.study.store.people import Column, People, Scope
from engine.study.store.recordings import Recordings

Value = str | bool | tuple[Segment, ...]


@dataclass(frozen=True)
class Conflict:
    id: int
    place: str
    """Whose it is and what it is about, in words."""
    ours: Value
    """What the study holds now: a column's text, the baseline mark, a voice, or segments."""
    theirs: Value
    source: str
    """The file or study that `theirs` came from."""
    kind: str
    """field, baseline, voice or layer."""
    owner: int
    """The id of the recording, or of whatever a field belongs to."""
    subject: Column | Layer | None

    def in_words(self) -> tuple[str, str]:
        """Our side and theirs. Of a tier, only the segments that the other side lacks."""
        if isinstance(self.ours, tuple) and isinstance(self.theirs, tuple):
            ours, theirs = set(self.ours), set(self.theirs)
            return _listed(ours - theirs), _listed(theirs - ours)
        if self.kind == "baseline":
            return ("yes", "no") if self.ours else ("no", "yes")
        return str(self.ours), str(self.theirs)


class Conflicts:
    """Each `offer` fills a blank, passes over what agrees, and otherwise changes nothing."""

    def __init__(
        self, database: Database, people: People, recordings: Recordings, annotations: Annotations
    ) -> None:
        self._database = database
        self._people = people
        self._recordings = recordings
        self._annotations = annotations

    def all(self) -> list[Conflict]:
        rows = self._database.rows(
            """
            SELECT c.id, c.kind, coalesce(c.recording, c.visit, c.participant), c.subject, c.theirs,
                c.source, p.name, v.name, r.name, t.name, a.name
            FROM conflicts c LEFT JOIN recordings r ON r.id = c.recording
                LEFT JOIN visits v ON v.id = coalesce(c.visit, r.visit)
                JOIN participants p ON p.id = coalesce(c.participant, v.participant)
                LEFT JOIN layers l ON l.id = c.layer LEFT JOIN tiers t ON t.id = l.tier
                LEFT JOIN raters a ON a.id = l.rater
            WHERE NOT c.declined ORDER BY c.id
            """
        )
        columns = {column.name: column for column in self._people.columns()}
        with self._database.parsing():
            return [self._conflict(row, columns) for row in rows]

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM conflicts WHERE NOT declined"))

    def resolve(self, conflict: Conflict, *, take_theirs: bool) -> None:
        subject, theirs = conflict.subject, conflict.theirs
        with self._database.writing() as connection:
            action = "DELETE FROM conflicts" if take_theirs else "UPDATE conflicts SET declined = 1"
            connection.execute(f"{action} WHERE id = ?", [conflict.id])
            if isinstance(subject, Layer) and isinstance(theirs, tuple):
                if take_theirs:
                    self._annotations.apply(self._annotations.replacement(subject, theirs))
                else:
                    self._annotations.add_ancestors(subject, [digest_of(theirs)])
            elif take_theirs and isinstance(subject, Column):
                self._people.set_field(subject, conflict.owner, str(theirs))
            elif take_theirs and isinstance(theirs, bool):
                self._recordings.set_baseline(conflict.owner, theirs)
            elif take_theirs:
                self._recordings.set_voice(conflict.owner, str(theirs))

    def offer_field(self, column: Column, owner: int, value: str, source: str) -> None:
        ours = self._people.field(column, owner)
        if value and not ours:
            self._people.set_field(column, owner, value)
        elif value and not same_value(column.name, ours, value):
            self._note("field", column.scope, owner, value, source, subject=column.name)

    def offer_baseline(self, recording: int, baseline: bool, source: str) -> None:
        if baseline != self._recordings.get(recording).baseline:
            self._note("baseline", Scope.RECORDING, recording, bool(baseline), source)

    def offer_voice(self, recording: int, voice: str, source: str) -> None:
        ours = self._recordings.get(recording).voice
        if voice and not ours:
            self._recordings.set_voice(recording, voice)
        elif voice and voice != ours:
            self._note("voice", Scope.RECORDING, recording, voice, source)

    def offer_layer(
        self, layer: Layer, segments: Sequence[Segment], ancestors: set[int], source: str
    ) -> None:
        """`ancestors` are the digests of what `segments` grew from, where that is known."""
        theirs, (ours, our_ancestors) = digest_of(segments), self._annotations.versions(layer)
        behind, ahead = ours in ancestors or not our_ancestors, theirs in our_ancestors
        if theirs == ours or (ahead and not behind):
            return
        # Nobody's work is lost where one side holds nothing but suggestions.
        held = self._annotations.segments(layer)
        if (behind and not ahead) or (
            held
            and all(segment.machine for segment in held)
            and not all(segment.machine for segment in segments)
        ):
            self._annotations.apply(self._annotations.replacement(layer, segments))
            self._annotations.add_ancestors(layer, ancestors)
        elif not segments or not all(segment.machine for segment in segments):
            stored = [astuple(segment) for segment in segments]
            number = self._annotations.id_of(layer)
            self._note("layer", Scope.RECORDING, layer.recording, stored, source, layer=number)

    def _conflict(self, row: Row, columns: dict[str, Column]) -> Conflict:
        number, kind, owner, name, stored, source, *names, tier, rater = row
        theirs = json.loads(stored)
        subject = Layer(owner, tier, rater) if kind == "layer" else columns.get(name)
        ours: Value
        if isinstance(subject, Layer):
            ours = tuple(self._annotations.segments(subject))
            theirs = tuple(Segment(*each) for each in theirs)
            about = f"tier {tier} by {rater}" if rater else f"tier {tier}"
        elif subject:
            ours, about = self._people.field(subject, owner), name
        else:
            ours, about = getattr(self._recordings.get(owner), kind), kind
        place = f"{', '.join(filter(None, names))}: {about}"
        return Conflict(number, place, ours, theirs, source, kind, owner, subject)

    def _note(
        self,
        kind: str,
        scope: Scope,
        owner: int,
        theirs: object,
        source: str,
        subject: str = "",
        layer: int | None = None,
    ) -> None:
        values = [owner, layer, kind, subject, json.dumps(theirs)]
        with self._database.writing() as connection:
            connection.execute(
                f"INSERT INTO conflicts ({scope}, layer, kind, subject, theirs, source) "
                f"SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (SELECT 1 FROM conflicts WHERE "
                f"{scope} = ?1 AND layer IS ?2 AND kind = ?3 AND subject = ?4 AND theirs = ?5)",
                [*values, source],
            )


def _listed(segments: set[Segment]) -> str:
    texts = [
        f"{s.label or 'unlabelled'} at {s.start / SECOND:.2f}–{s.end / SECOND:.2f} s"
        for s in sorted(segments)
    ]
    return listed(texts, 3, "; ") or "nothing more"
