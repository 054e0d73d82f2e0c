"""A study's recordings."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from engine.audio.quality import Quality
from engine.errors import VoxlensError
from engine.study.store.audio_files import AudioFile, AudioFiles
from engine.study.store.database import Database, Row
from engine.study.store.people import People, Scope
from engine.study.store.shares import may_look_at, remember_share

_ON_UNKNOWN_SHARE = "on a network share that you have not linked from"
"""No such folder exists, so the audio counts as missing until the user finds it."""
_SELECT = """
    SELECT r.id, r.name, p.id, p.name, v.id, v.name, r.checksum, r.size, r.location, r.linked,
        r.original, r.duration, r.rate, r.channels, r.baseline, r.voice, r.clipped, r.snr_db,
        r.speech_s, json_patch(json_patch(p.fields, v.fields), r.fields)
    FROM recordings r JOIN visits v ON v.id = r.visit JOIN participants p ON p.id = v.participant
"""


@dataclass(slots=True)
class StudyRecording:
    """A snapshot. Changing it changes nothing in the study."""

    id: int
    name: str
    participant_id: int
    participant: str
    visit_id: int
    visit: str
    checksum: str
    size: int
    location: str
    linked: bool
    original: str
    duration: float
    rate: int
    channels: int
    baseline: bool
    """It is the participant's calm reference."""
    voice: str
    """The participant's label in the turns tier, where others speak too."""
    quality: Quality | None
    """None until it has been measured."""
    fields: dict[str, str]
    """The values of its own columns, its visit's and its participant's."""

    def owner(self, scope: Scope) -> int:
        """The id that `People.set_field` takes for a column of this scope."""
        ids = {Scope.PARTICIPANT: self.participant_id, Scope.VISIT: self.visit_id}
        return ids.get(scope, self.id)


class Recordings:
    def __init__(self, database: Database, people: People, audio: AudioFiles) -> None:
        self._database = database
        self._people = people
        self._audio = audio

    def all(self) -> list[StudyRecording]:
        """By participant, then in the order that they were added."""
        return _snapshots(self._database.rows(f"{_SELECT} ORDER BY p.key, v.id, r.id"))

    def any(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM recordings LIMIT 1"))

    def get(self, recording: int) -> StudyRecording:
        for found in _snapshots(self._database.rows(f"{_SELECT} WHERE r.id = ?", [recording])):
            return found
        raise VoxlensError("That recording is no longer in the study.")

    def with_checksum(self, checksum: str) -> list[StudyRecording]:
        return _snapshots(self._database.rows(f"{_SELECT} WHERE r.checksum = ?", [checksum]))

    def path(self, recording: StudyRecording) -> Path:
        """Where its audio should be. `find_missing_audio` looks for it when it is not there."""
        folder = self._database.file.parent
        if recording.linked and not may_look_at(recording.location, folder):
            return folder / _ON_UNKNOWN_SHARE / recording.checksum
        return self._audio.path(recording.location, recording.linked)

    def receive(self, source: Path, *, link: bool) -> AudioFile:
        """A file that this user chose, ready for `insert`."""
        file = self._audio.receive(source, link=link)
        remember_share(file.location)
        return file

    @contextmanager
    def receiving(self, source: Path, *, link: bool) -> Iterator[AudioFile]:
        """For one file. A copy is kept only if the block inserts it."""
        file = self.receive(source, link=link)
        try:
            yield file
        finally:
            self._audio.settle(file.checksum)

    def add(self, source: Path, participant: str, visit: str = "", *, link: bool = False) -> int:
        """Copy or link one file in, unless the participant has that audio already."""
        with self.receiving(source, link=link) as file:
            return self.insert(file, source.name, participant, visit)[0]

    def insert(
        self, file: AudioFile, name: str, participant: str, visit: str, *, take: bool = False
    ) -> tuple[int, bool]:
        """The id of a received file's recording, and whether it is new.

        A `take` always is, since two takes from a muted microphone have the same bytes.
        """
        with self._database.writing() as connection:
            person, twins = self._people.add(participant), self.with_checksum(file.checksum)
            for twin in twins:
                if twin.participant_id == person and not take:
                    self.add_originals(twin.id, [file.original])
                    return twin.id, False
            shared = (twin.location for twin in twins if not (twin.linked or file.linked))
            values = astuple(replace(file, location=next(shared, file.location)))
            [(number,)] = connection.execute(
                "INSERT INTO recordings (visit, name, checksum, size, location, linked, original, "
                "duration, rate, channels) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                [self._people.add_visit(person, visit), name, *values],
            )
            return number, True

    def originals(self, recording: StudyRecording) -> list[str]:
        """Every place outside the study where its audio was seen."""
        rows = self._database.rows(
            "SELECT path FROM other_originals WHERE recording = ?", [recording.id]
        )
        linked = [recording.location] if recording.linked else []
        places = [recording.original, *linked, *(path for (path,) in rows)]
        return list(dict.fromkeys(filter(None, places)))

    def add_originals(self, recording: int, paths: Iterable[str]) -> None:
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO other_originals SELECT id, ?2 FROM recordings "
                "WHERE id = ?1 AND original != ?2",
                [(recording, path) for path in paths],
            )

    def move(self, recording: int, participant: str, visit: str = "") -> None:
        """Give it to another participant or visit, which is added if it is new.

        A protocol's take brings its whole sitting along: the other takes, ratings and consent.
        """
        with self._database.writing() as connection:
            number = self._people.add_visit(self._people.add(participant), visit)
            run = self._database.value("SELECT run FROM attempts WHERE recording = ?", [recording])
            connection.execute("UPDATE runs SET visit = ? WHERE id = ?", [number, run])
            connection.execute(
                "UPDATE recordings SET visit = ? "
                "WHERE id = ? OR id IN (SELECT recording FROM attempts WHERE run = ?)",
                [number, recording, run],
            )

    def remove(self, recordings: Iterable[int]) -> None:
        """With their annotations, and the study's copies of their audio. There is no undoing it."""
        with self._database.writing():
            self.discard(recordings)
        self._audio.delete_discarded()

    def discard(self, recordings: Iterable[int]) -> None:
        """The part of `remove` that belongs in a transaction."""
        numbers = [[recording] for recording in recordings]
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT INTO discards SELECT checksum, iif(linked, '', location) "
                "FROM recordings WHERE id = ?",
                numbers,
            )
            connection.executemany("DELETE FROM recordings WHERE id = ?", numbers)

    def set_baseline(self, recording: int, baseline: bool) -> None:
        self._set(recording, "baseline", baseline)

    def set_voice(self, recording: int, label: str) -> None:
        self._set(recording, "voice", label)

    def set_location(self, recording: int, path: Path) -> None:
        """Of a linked recording."""
        remember_share(str(path.absolute()))
        self._set(recording, "location", str(path.absolute()))

    def set_qualities(self, qualities: Mapping[int, Quality]) -> None:
        with self._database.writing() as connection:
            connection.executemany(
                "UPDATE recordings SET clipped = ?, snr_db = ?, speech_s = ? WHERE id = ?",
                [[*astuple(quality), recording] for recording, quality in qualities.items()],
            )

    def _set(self, recording: int, column: str, value: object) -> None:
        with self._database.writing() as connection:
            connection.execute(
                f"UPDATE recordings SET {column} = ? WHERE id = ?", [value, recording]
            )


def _snapshots(rows: list[Row]) -> list[StudyRecording]:
    # One call, since parsing each row's JSON apart takes most of a large study's opening.
    fields = json.loads(f"[{','.join(row[19] for row in rows)}]")
    return [
        StudyRecording(*row[:16], None if row[16] is None else Quality(*row[16:19]), own)  # type: ignore[call-arg]
        for row, own in zip(rows, fields, strict=True)
    ]
