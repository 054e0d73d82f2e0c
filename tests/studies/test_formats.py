import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from engine.protocols.loading import load_protocol
from engine.study.store import database
from engine.study.store.audio_files import checksum_of
from engine.study.store.study import ReadOnlyStudyError, open_study
from engine.study.study_tables import read_table_or_study
from engine.workflows.protocol.visit import begin_visit
from engine.workflows.study.merge import merge_study
from engine.workflows.study.relinking import missing_audio
from tests.studies.full_disk import files_cannot_grow_beyond


@pytest.fixture
def old(tmp_path, sound):
    """A study in format 1, with one recording."""
    folder, file = tmp_path / "old", sound("a.wav")
    location = f"audio/{checksum_of(file)[:2]}/{checksum_of(file)[:32]}.wav"
    (folder / location).parent.mkdir(parents=True)
    shutil.copy(file, folder / location)
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection, connection:
        connection.executescript(
            f"PRAGMA application_id = {int.from_bytes(b'VXLN')}; PRAGMA user_version = 1; BEGIN;"
            + Path(database.__file__).with_name("schema.sql").read_text()
            + "INSERT INTO participants (name, key) VALUES ('P1', 'p1');"
            "INSERT INTO visits (participant, name, key) VALUES (1, '', '');"
        )
        connection.execute(
            "INSERT INTO recordings (visit, name, checksum, size, location, linked, original, "
            "duration, rate, channels) VALUES (1, 'a.wav', ?, ?, ?, 0, ?, 1, 8000, 1)",
            [checksum_of(file), file.stat().st_size, location, str(file)],
        )
    return folder


def layout(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection:
        tables = connection.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()
        return connection.execute("PRAGMA user_version").fetchone()[0], tables


def test_format_1_is_upgraded_when_opened_for_writing(old, study):
    with open_study(old) as opened:
        begin_visit(opened, load_protocol("short"), "p1", consent_by="RA")
        assert [each.name for each in opened.recordings.all()] == ["a.wav"]
        assert (len(opened.people.all()), missing_audio(opened)) == (1, [])
    assert layout(old) == layout(study.folder)
    assert layout(old)[0] == 2


def test_format_1_is_read_and_merged_without_being_changed(old, study):
    before = (old / "study.sqlite").read_bytes()
    assert read_table_or_study(old, []).texts("speaker") == ["P1"]
    assert merge_study(study, old).recordings == 1
    assert (old / "study.sqlite").read_bytes() == before


def test_an_upgrade_that_fills_the_disk_leaves_format_1(old):
    before = layout(old)
    room_for_some_tables = (old / "study.sqlite").stat().st_size + 3 * 4096
    with (
        files_cannot_grow_beyond(room_for_some_tables),
        pytest.raises(ReadOnlyStudyError, match="full"),
    ):
        open_study(old)
    assert layout(old) == before
    open_study(old).close()
    assert layout(old)[0] == 2
