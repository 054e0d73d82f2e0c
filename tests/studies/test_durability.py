import os
import pickle
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from engine.annotations.tiers import Segment
from engine.errors import VoxlensError
from engine.study.store.annotations import Edit, Layer
from engine.study.store.audio_files import checksum_of
from engine.study.store.study import ReadOnlyStudyError, StudyInUseError, create_study, open_study
from engine.study.store.tiers import TierSpec
from engine.workflows.study.relinking import find_missing_audio, missing_audio
from tests.studies.full_disk import files_cannot_grow_beyond

MARKS = Layer(1, "marks")
FIRST = Segment(0, 5, "first")


@pytest.fixture
def folder(study, sound):
    """A closed study with one recording and one segment."""
    study.recordings.add(sound("a.wav"), "p1")
    study.tiers.add(TierSpec("marks"))
    study.annotations.apply(Edit(MARKS, added=(FIRST,)))
    study.close()
    return study.folder


def test_killed_at_200_random_moments_it_keeps_all_that_was_shown(folder):
    shown = {"edited": set(), "imported": set()}
    command = [sys.executable, Path(__file__).with_name("busy_window.py"), folder]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as windows:
        for life, delay in enumerate(np.random.default_rng(0).uniform(0, 0.02, 200)):
            windows.stdin.write(f"{life}\n")
            _, process = windows.stdout.readline().split()
            # Counting steps as well as time spreads the kills however fast the machine is.
            lines = [windows.stdout.readline() for _ in range(life % 4)]
            time.sleep(delay)
            os.kill(int(process), signal.SIGKILL)
            for line in [*lines, *iter(windows.stdout.readline, "dead\n")]:
                kind, name = line.split()
                shown[kind].add(name)
            with open_study(folder) as study:
                labels = Counter(segment.label for segment in study.annotations.segments(MARKS))
                assert shown["edited"] <= set(labels)
                assert {count for label, count in labels.items() if label != "first"} <= {2}
                assert shown["imported"] <= {each.name for each in study.recordings.all()}
                assert missing_audio(study) == []
    assert min(map(len, shown.values())) > 10
    with open_study(folder) as study:
        assert study.database.value("PRAGMA integrity_check") == "ok"
        files = [file for name in ("audio", "incoming") for file in (folder / name).rglob("*.*")]
        assert sorted(map(checksum_of, files)) == sorted(r.checksum for r in study.recordings.all())


def test_a_full_disk_is_a_clear_error_and_work_goes_on_afterwards(folder, sound):
    large = Edit(MARKS, removed=(FIRST,), added=(Segment(0, 5, "x" * 1_000_000),))
    second = sound("b.wav")
    with open_study(folder) as study:
        size = study.database.file.stat().st_size
        with files_cannot_grow_beyond(size), pytest.raises(VoxlensError, match="full"):
            study.annotations.apply(large)
        with files_cannot_grow_beyond(1000), pytest.raises(VoxlensError, match="free space"):
            study.recordings.add(second, "p2")
        assert study.annotations.segments(MARKS) == [FIRST]
        assert [each.name for each in study.people.all()] == ["p1"]
        assert not any((folder / "incoming").iterdir())
        study.annotations.apply(large)
        assert study.annotations.segments(MARKS) == list(large.added)


@contextmanager
def as_an_ordinary_user():
    """Permissions do not hold for root."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_a_read_only_folder_can_be_read_and_says_why_it_cannot_be_changed(folder):
    with tempfile.TemporaryDirectory() as public:
        Path(public).chmod(0o755)
        copy = Path(shutil.copytree(folder, Path(public, "study")))
        for path in [*copy.rglob("*"), copy]:
            path.chmod(0o555)
        with as_an_ordinary_user():
            with pytest.raises(ReadOnlyStudyError, match="cannot be changed"):
                open_study(copy)
            with open_study(copy, write=False) as study:
                assert study.annotations.segments(MARKS) == [FIRST]
                with pytest.raises(VoxlensError, match="reading only"):
                    study.people.add("p2")


def test_only_one_window_writes_and_one_that_was_taken_over_stops(folder):
    with open_study(folder) as first:
        with pytest.raises(StudyInUseError, match="another window"):
            open_study(folder)
        with pickle.loads(pickle.dumps(first)) as worker:
            worker.people.add("by a worker")
        with open_study(folder, take_over=True) as second:
            with pytest.raises(VoxlensError, match="taken over"):
                first.people.add("lost")
            first.close()
            with pytest.raises(StudyInUseError):
                open_study(folder)
            assert [each.name for each in second.people.all()] == ["by a worker", "p1"]


def test_a_lock_from_another_machine_is_respected(folder):
    (folder / "study.lock").write_text("4194000\nanother-machine\n")
    with pytest.raises(StudyInUseError):
        open_study(folder)


def test_a_newer_format_is_refused_untouched(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 3")
    before = (folder / "study.sqlite").read_bytes()
    with pytest.raises(VoxlensError, match="newer Voxlens"):
        open_study(folder)
    assert (folder / "study.sqlite").read_bytes() == before
    assert not (folder / "study.lock").exists()


def test_other_files_are_not_taken_for_a_study_or_overwritten(folder, tmp_path):
    with pytest.raises(VoxlensError, match="already"):
        create_study(folder)
    with pytest.raises(VoxlensError, match="new or empty folder"):
        create_study(tmp_path)
    (folder / "study.sqlite").write_text("dear diary" * 100)
    with pytest.raises(VoxlensError, match="not a Voxlens study"):
        open_study(folder)


def test_it_opens_after_being_zipped_and_moved(folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "archive", "zip", folder)
    shutil.rmtree(folder)
    shutil.rmtree(tmp_path / "originals")
    shutil.unpack_archive(archive, tmp_path / "Étude #2 50%?")
    with open_study(tmp_path / "Étude #2 50%?") as study:
        assert study.annotations.segments(MARKS) == [FIRST]
        assert missing_audio(study) == []


def test_missing_audio_is_found_by_content_and_not_by_name(study, sound, tmp_path):
    study.recordings.add(sound("linked.wav"), "p1", link=True)
    study.recordings.add(sound("copied.wav"), "p1")
    shutil.rmtree(study.folder / "audio")
    (tmp_path / "originals").rename(tmp_path / "moved")
    (tmp_path / "moved" / "linked.wav").rename(tmp_path / "moved" / "renamed")
    shutil.move(sound("linked.wav", seed=1), tmp_path / "moved")
    assert len(missing_audio(study)) == 2
    assert find_missing_audio(study, tmp_path / "moved") == 2
    for recording in study.recordings.all():
        assert checksum_of(study.recordings.path(recording)) == recording.checksum


def test_someone_elses_study_cannot_have_us_delete_a_file_outside_it(folder, tmp_path):
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection, connection:
        connection.execute("INSERT INTO discards VALUES ('00', '../originals/a.wav')")
    with pytest.raises(VoxlensError, match="damaged"):
        open_study(folder)
    assert (tmp_path / "originals" / "a.wav").exists()
