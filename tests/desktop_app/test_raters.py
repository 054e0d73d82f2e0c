import pandas as pd
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTableView

from desktop_app.pages.raters.page import ADD, LABEL, MARK, OPEN, RatersPage
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import open_study
from engine.study.store.tiers import TierSpec
from tests.annotations.rating import in_turn, rated_study, seg
from tests.desktop_app.studies import question
from tests.desktop_app.user import finish, give_name, press, wait_until

FINAL = Layer(1, "mood")
WORK = (
    [*in_turn(["calm", "calm", "tense", "low"]), seg(9, 10, "<b>low</b>")],
    in_turn(["calm", "tense", "low", "calm"]),
    in_turn(["calm", "tense", "calm", "tense"]),
)


@pytest.fixture
def shared(window):
    yield window.workspace.open_study
    window.workspace.open_study.replace(None)


@pytest.fixture
def page(window, shared, tmp_path):
    shared.replace(rated_study(tmp_path, WORK))
    page = window.go_to(RatersPage)
    ready(page)
    return page


def ready(page):
    wait_until(lambda: page.results and page.results.desk.current)
    return page.results.desk


def key(page, *keys):
    for each in keys:
        QTest.keyClick(ready(page).list, each)


def final(shared):
    return shared.study.annotations.segments(FINAL)


def on_show(page):
    labels = [each.text() for each in page.findChildren(QLabel) if each.isVisible()]
    tables = [[*each.rows] for each in page.findChildren(QTableView) if each.isVisible()]
    return f"{labels} {tables}"


def test_the_guide_leads_from_no_study_to_the_first_figures(window, shared, tmp_path):
    page = window.go_to(RatersPage)
    assert page.guide.isVisible()
    assert page.guide.step == OPEN
    shared.replace(rated_study(tmp_path, (), tier=TierSpec("mood")))
    window.go_to(RatersPage)
    assert page.guide.step == MARK
    press(page, "Mark this tier as rated")
    wait_until(lambda: page.guide.step == ADD)
    for name in ("Rater A", "Rater B"):
        press(page, "Add a rater…")
        give_name(page, name)
    wait_until(lambda: page.guide.step == LABEL)
    assert shared.study.tiers.raters() == ["Rater A", "Rater B"]
    press(page, "Add rater…")
    give_name(page, "Slip")
    press(page, "Remove rater…")
    press(question(window), "Remove")
    assert shared.study.tiers.raters() == ["Rater A", "Rater B"]

    shared.edit("Label", Edit(Layer(1, "mood", "Rater A"), added=(seg(1, 2, "calm"),)))
    ready(page)
    assert "No segment has been judged by two raters" in page.results.verdict.message
    press(page, "Rated once")
    assert final(shared) == [seg(1, 2, "calm")]


def test_keys_settle_each_disagreement_and_undo_reopens_it(page, shared):
    assert [line[2] for line in ready(page).list.rows] == [*["Labels"] * 3, "Not marked by all"]
    key(page, "2", "l")
    QTest.keyClick(QApplication.activePopupWidget(), "3")
    key(page, "l")
    QTest.keyClick(QApplication.activePopupWidget(), "t")
    give_name(page, "unsure")
    key(page, "0")
    assert final(shared) == [seg(3, 4, "tense"), seg(5, 6, "low"), seg(7, 8, "unsure")]
    assert "4 of 5 segments settled" in page.subtitle.text()
    assert "Still unsettled: 1 segment" in on_show(page)

    for undone in range(1, 5):
        shared.history.undo()
        assert len(ready(page).list.rows) == undone
        assert ready(page).list.currentIndex().row() == 0
    assert final(shared) == []


def test_what_is_settled_is_known_again_when_the_study_is_reopened(window, page, shared):
    key(page, "1", Qt.Key.Key_Down, Qt.Key.Key_Down, "2")
    folder = shared.study.folder
    shared.replace(None)
    shared.replace(open_study(folder))
    window.go_to(RatersPage)
    assert [line[1] for line in ready(page).list.rows] == ["0:05.0", "0:07.0"]
    assert final(shared) == [seg(3, 4, "calm")]


def test_a_batch_is_one_step_of_the_history(page, shared):
    press(page, "Settle agreed")
    ready(page)
    press(page, "By majority")
    assert final(shared) == in_turn(["calm", "tense"])
    assert len(ready(page).list.rows) == 2
    shared.history.undo()
    assert final(shared) == in_turn(["calm"])
    assert len(ready(page).list.rows) == 4


def test_no_key_overwrites_a_final_label_even_before_the_page_has_caught_up(page, shared):
    desk, mine = ready(page), seg(3, 4, "mine")
    shared.edit("Label", Edit(FINAL, added=(mine,)))
    QTest.keyClick(desk.list, "1")
    QTest.keyClick(ready(page).shown, Qt.Key.Key_End)
    assert [line[3] for line in desk.list.rows] == ["mine"]
    key(page, "1", "0")
    assert final(shared) == [mine]
    assert shared.history.count() == 1


def test_a_held_key_settles_one_segment(page, shared):
    key(page, "1")
    repeat = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, Qt.KeyboardModifier(0), "1", True)
    QApplication.sendEvent(ready(page).list, repeat)
    assert len(final(shared)) == 1


def test_each_version_is_shown_and_enter_opens_the_editor(page, shared, qtbot):
    key(page, *[Qt.Key.Key_Down] * 3)
    assert [lane.accessibleName() for lane in ready(page).detail.versions.lanes] == [
        "Rater A: <b>low</b>, 9.000 to 10.000 s",
        "Rater B: (not marked)",
        "Rater C: (not marked)",
    ]
    assert "&lt;b&gt;" in ready(page).detail.versions.lanes[0].toolTip()
    with qtbot.waitSignal(shared.show_requested) as request:
        key(page, Qt.Key.Key_Return)
    assert request.args == [1, ("mood", seg(9, 10))]


def test_tab_reaches_each_control_in_order_and_each_has_a_name(page):
    wait_until(page.isActiveWindow)
    ready(page).shown.setFocus()
    names = []
    for _ in range(11):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        names.append(QApplication.focusWidget().accessibleName())
    assert names == [
        *("Segments to settle", "Settle agreed", "By majority", "Play each as I come to it"),
        *(f"Take Rater {letter}’s version" for letter in "ABC"),
        *("Play (Space)", "Label… (L)", "Nothing (0)", "Editor (Enter)"),
    ]


def test_space_plays_the_segment(microphone, page):
    player, heard = ready(page).detail.player, []
    player.moved.connect(heard.append)
    key(page, Qt.Key.Key_Space)
    wait_until(lambda: heard or page.banner.message)
    assert finish(page) == ""
    # The clip begins a second before the segment.
    assert (min(heard), max(heard)) == pytest.approx((1, 2), abs=0.1)


def test_a_rater_sees_nothing_of_anyones_labels(page, shared):
    assert "tense" in on_show(page)
    shared.set_rater("Rater B")
    finish(page)
    assert "Hidden while a rater is labelling" in on_show(page)
    assert not any(word in on_show(page) for word in ("tense", "alpha", "settled"))
    shared.set_rater("")
    ready(page)
    assert "tense" in on_show(page)


def test_the_tolerance_decides_what_is_agreed_and_is_exported(
    page, shared, answer_dialog, tmp_path
):
    moved = Edit(Layer(1, "mood", "Rater A"), (seg(1, 2, "calm"),), (seg(1.2, 2, "calm"),))
    shared.edit("Move", moved)
    assert ready(page).list.rows[0][2] == "Boundaries"
    page.tolerance.setValue(0.25)
    assert ready(page).list.rows[0][2] == "Labels"
    answer_dialog(tmp_path / "out")
    press(page, "Export…")
    assert "CSV" in finish(page)
    assert set(pd.read_csv(tmp_path / "out" / "agreement.csv")["tolerance"]) == {0.25}
    assert len(pd.read_csv(tmp_path / "out" / "disagreements.csv")) == 4


def test_the_keys_work_on_arriving_by_the_sidebar(window, shared, tmp_path):
    shared.replace(rated_study(tmp_path, WORK))
    pages = window.sidebar.list
    entry = pages.findItems("Raters", Qt.MatchFlag.MatchExactly)[0]
    place = pages.visualItemRect(entry).center()
    QTest.mouseClick(pages.viewport(), Qt.MouseButton.LeftButton, pos=place)
    ready(window.pages[RatersPage])
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_1)
    assert len(final(shared)) == 1
