import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from desktop_app.pages.cohort import cell_edit, table_model
from desktop_app.pages.recordings.page import RecordingsPage
from engine.annotations.tiers import SECOND, TURNS, Segment
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import open_study
from engine.study.store.tiers import TierSpec
from tests.desktop_app.studies import (
    begin_edit,
    filter_by,
    make_study,
    place_of,
    question,
    settled,
    show_study,
    shown,
    type_into,
)
from tests.desktop_app.user import finish, press, wait_until


@pytest.fixture
def folder(tmp_path):
    return make_study(tmp_path / "Pilot")


@pytest.fixture
def page(window, folder):
    return show_study(window, folder)


def saved(folder, read):
    """As another program would find it on disk."""
    with open_study(folder, write=False) as study:
        return read(study)


def test_rows_are_filtered_and_sorted(page):
    tab = page.views.recordings
    for query, expected in {
        "sex=female": "P1_a P1_b P10_a P10_b",
        "SEX = female age>50 _b": "P10_b",
        "age<=64 speaker!=p1": "P2_a P2_b",
        "noise": "P10_a",
        "quality=noise|clipping": "P10_a P2_b",
        'age=""': "",
        "length>0.05 p2": "P2_a P2_b",
    }.items():
        filter_by(tab, query)
        assert shown(tab, "Recording") == [f"{name}.wav" for name in expected.split()], query
    for query, complaint in (("height>2", "no column called “height”"), ("age>old", "a number")):
        filter_by(tab, query)
        assert complaint in tab.detail.text()

    people = page.views.participants
    people.table.sortByColumn(place_of(people.table, "age"), Qt.SortOrder.DescendingOrder)
    assert shown(people, "age") == ["100", "64", "9"]
    people.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert shown(people, "Participant") == ["P1", "P2", "P10"]
    people.table.go_to(0, "age")
    QTest.keyClick(people.table, Qt.Key.Key_Return)
    wait_until(lambda: shown(tab, "Recording") == ["P1_a.wav", "P1_b.wav"])


def test_an_edit_of_several_rows_is_saved_at_once_and_undone_in_one_step(window, page, folder):
    def ages(study):
        return [each.fields["age"] for each in study.people.all()]

    tab = page.views.recordings
    QTest.keyClick(begin_edit(tab, [0, 4], "age"), Qt.Key.Key_Return)
    wait_until(lambda: not tab.table.indexWidget(tab.table.currentIndex()))
    assert saved(folder, ages) == ["9", "100", "64"]

    type_into(tab, [0, 4], "age", "<b>30")
    assert saved(folder, ages) == ["<b>30", "100", "<b>30"]
    assert page.isVisible()
    settled(page)
    assert shown(tab, "age") == ["<b>30", "<b>30", "100", "100", "<b>30", "<b>30"]
    wait_until(window.isActiveWindow)
    QTest.keyClick(tab.table, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert saved(folder, ages) == ["9", "100", "64"]
    window.workspace.open_study.history.redo()
    assert saved(folder, ages) == ["<b>30", "100", "<b>30"]


def test_a_worker_saves_and_undoes_an_edit_of_many_rows(window, page, folder, monkeypatch):
    def people(study):
        return [each.name for each in study.people.all()]

    monkeypatch.setattr(cell_edit, "MOST_AT_ONCE", 1)
    tab, history = page.views.recordings, window.workspace.open_study.history
    editor = begin_edit(tab, [0, 2], "Participant")
    QTest.keyClicks(editor, "P7\r")
    wait_until(lambda: page.work.job.running)
    settled(page)
    assert shown(tab, "Participant").count("P7") == 2
    assert "P7" in saved(folder, people)
    history.undo()
    assert not history.isActive(), "a second undo would overtake the first"
    settled(page)
    assert "P7" not in saved(folder, people)
    assert history.isActive()
    history.redo()
    page.work.job.cancel()
    settled(page)
    assert "P7" not in saved(folder, people)
    assert not history.canUndo()


def test_a_recording_moves_and_undoing_leaves_no_stray_participant(window, page, folder):
    tab, history = page.views.recordings, window.workspace.open_study.history
    type_into(tab, [0], "Visit", "week 2")
    type_into(tab, [0], "Participant", "P7")
    type_into(tab, [0], "Baseline", "y")
    moved = saved(folder, lambda study: study.recordings.get(1))
    assert (moved.participant, moved.visit, moved.baseline) == ("P7", "week 2", True)
    history.setIndex(0)
    settled(page)
    assert shown(page.views.participants, "Participant") == ["P1", "P10", "P2"]
    assert (shown(tab, "Visit")[0], shown(tab, "Baseline")[0]) == ("", "no")


def test_a_change_that_is_refused_is_said_and_not_shown(window, page):
    tab = page.views.participants
    page.views.tabs.setCurrentWidget(tab)
    type_into(tab, [0], "Participant", "p2")
    assert "already" in window.banner.message
    assert shown(tab, "Participant") == ["P1", "P10", "P2"]
    assert not window.workspace.open_study.history.canUndo()


def test_the_participants_voice_is_asked_for_and_chosen(window, folder):
    with open_study(folder) as study:
        study.tiers.add(TierSpec(TURNS))
        turns = (Segment(0, SECOND // 20, "A"), Segment(SECOND // 20, SECOND // 10, "B"))
        study.annotations.apply(Edit(Layer(3, TURNS), added=turns))
    page = show_study(window, folder)
    press(page, "Check the voices")
    assert [each.name for each in page.views.voices.shown] == ["P2_a.wav"]
    page.views.tabs.setCurrentWidget(page.views.recordings)
    filter_by(page.views.recordings, 'voice="not marked"')
    assert shown(page.views.recordings, "Recording") == ["P2_a.wav"]
    type_into(page.views.recordings, [0], "Voice", "B")
    settled(page)
    assert saved(folder, lambda study: study.recordings.get(3).voice) == "B"
    wait_until(lambda: not page.notices.message)


def test_a_column_is_removed_after_asking(window, page):
    people = window.workspace.open_study.study.people
    first, *others = people.columns()
    press(page.views.recordings, "Remove column…")
    assert people.columns() == [first, *others]
    press(question(window), "Remove")
    assert page.work.job.running, "rewriting the database must not hold up the window"
    settled(page)
    assert people.columns() == others


def test_a_new_column_is_filled_and_plotted(window, page):
    tab = page.views.recordings
    press(tab, "Add column…")
    name = question(window).findChild(QLineEdit)
    name.setText("Age")
    press(window, "Add")
    assert "already" in question(window).banner.message
    name.setText("room")
    press(window, "Add")
    settled(page)
    type_into(tab, [0, 1, 2], "room", "booth")
    settled(page)
    page.views.tabs.setCurrentWidget(page.views.demographics)
    wait_until(lambda: page.views.demographics.distributions)
    plots = {each.title: each for each in page.views.demographics.distributions}
    assert (plots["sex"].unit, plots["sex"].counts) == ("participant", [2, 1])
    assert (plots["room"].unit, plots["room"].counts, plots["room"].blanks) == ("recording", [3], 3)


def test_the_worst_come_first_and_open_in_the_editor(window, page):
    tab, visited = page.views.recordings, []
    for button in ("Go to the worst", "Next worst", "Next worst"):
        press(tab, button)
        visited.append(tab.table.current.name)
    assert visited == ["P2_b.wav", "P10_a.wav", "P2_b.wav"]
    assert "5.0% of it clipped" in tab.detail.text()
    asked = []
    window.workspace.open_study.show_requested.connect(lambda number, _: asked.append(number))
    QTest.keyClick(tab.table, Qt.Key.Key_Return)
    assert asked == [tab.table.current.id]
    assert window.pages[RecordingsPage].isVisible()


def test_removing_asks_first_and_spares_the_original(window, page, tmp_path):
    tab = page.views.recordings
    tab.table.go_to(1, "Recording")
    press(tab, "Remove…")
    press(question(window), "Cancel")
    assert not page.work.job.running
    press(tab, "Remove…")
    press(question(window), "Remove")
    assert finish(page) == "Removed 1 recording."
    assert "P1_b.wav" not in shown(tab, "Recording")
    assert (tmp_path / "audio" / "P1_b.wav").exists()


def test_a_large_table_is_arranged_on_a_thread_as_last_asked(page, monkeypatch):
    monkeypatch.setattr(table_model, "MOST_AT_ONCE", 0)
    tab = page.views.recordings
    rows = tab.table.content
    rows.set_filter("sex=male")
    rows.set_filter("sex=female")
    rows.sort(place_of(tab.table, "age"), Qt.SortOrder.DescendingOrder)
    rows.show_records([each for each in rows.records if "_a" in each.name], rows.fields)
    finish(page)
    assert shown(tab, "age") == ["100", "9"]
