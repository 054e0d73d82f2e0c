import errno
import sqlite3
from contextlib import closing

import pytest
from filelock import SoftFileLock
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.plan.page import PlanPage
from engine.errors import VoxlensError
from engine.study.store.study import open_study
from tests.desktop_app.studies import begin_edit, make_study, question, show_study, type_into
from tests.desktop_app.user import drop, press, wait_until


@pytest.fixture
def folder(tmp_path):
    return make_study(tmp_path / "Pilot")


def opened(window):
    wait_until(lambda: not window.studies.job.running)
    return window.workspace.open_study.study


def test_a_study_is_made_closed_and_found_again(window, folder, tmp_path, answer_dialog):
    page = window.go_to(CohortPage)
    answer_dialog(tmp_path / "R&D")
    press(page, "New study…")
    assert opened(window).name == "R&D"
    assert window.windowTitle() == "R&D – Voxlens"
    drop(window, folder)
    assert opened(window).folder == folder
    open_study(tmp_path / "R&D").close()
    window.studies.close()
    assert window.windowTitle() == "Voxlens"
    assert window.workspace.settings.recent_studies == [folder, tmp_path / "R&D"]
    window.studies.recent_menu.actions()[0].trigger()
    assert opened(window).writable
    window.open(folder / "study.sqlite")
    assert opened(window).writable


def test_closing_the_window_saves_what_is_being_typed_and_frees_the_study(window, folder):
    page = show_study(window, folder)
    wait_until(window.isActiveWindow)
    QTest.keyClicks(begin_edit(page.views.recordings, [0], "age"), "41")
    window.close()
    with open_study(folder) as study:
        assert study.recordings.get(1).fields["age"] == "41"


def test_undo_on_the_plan_page_leaves_the_study_alone(window, folder):
    type_into(show_study(window, folder).views.recordings, [0], "age", "41")
    page = window.go_to(PlanPage)
    wait_until(window.isActiveWindow)
    QTest.keyClick(page, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert window.workspace.open_study.history.canUndo()


def test_a_study_in_use_is_read_or_taken_over(window, folder):
    with open_study(folder) as elsewhere:
        window.open(folder)
        press(question(window), "Open for reading")
        assert not opened(window).writable
        assert "read-only" in window.windowTitle()
        page = window.pages[CohortPage]
        wait_until(lambda: page.views)
        assert begin_edit(page.views.recordings, [0], "age") is None

        window.open(folder)
        press(question(window), "Take over")
        assert opened(window).writable
        with pytest.raises(VoxlensError, match="taken over"):
            elsewhere.people.add("P3")


def test_a_read_only_folder_opens_for_reading_and_says_so(window, folder, monkeypatch):
    # Permissions would not bind an administrator, so the refusal is made where it would arise.
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(SoftFileLock, "acquire", refuse)
    window.open(folder)
    assert not opened(window).writable
    assert "reading only" in window.banner.message
    assert "Read-only file system" in window.banner.message


def test_a_newer_format_is_refused_and_the_open_study_stays(window, folder, tmp_path):
    newer = make_study(tmp_path / "Newer")
    with closing(sqlite3.connect(newer / "study.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    show_study(window, folder)
    window.open(newer)
    assert opened(window).folder == folder
    assert "newer Voxlens" in window.banner.message
