import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from desktop_app.pages.plan.page import PlanPage
from desktop_app.pages.plan.sheet import BLANK
from engine.workflows.plan import plan
from tests.desktop_app.user import choose, drop, finish, give_name, is_busy, press, wait_until

Answer = QMessageBox.StandardButton
TWO_GROUPS = "female\t\t100\t75\r\nmale\t\t100\t25%\r\n"


@pytest.fixture
def answers(monkeypatch):
    """What the user says to each question about unsaved edits, and then Discard."""
    waiting = []
    monkeypatch.setattr(
        QMessageBox, "question", lambda *_: waiting.pop(0) if waiting else Answer.Discard
    )
    return waiting


@pytest.fixture
def page(answers, window):
    return window.go_to(PlanPage)


@pytest.fixture
def grid(page):
    press(page, "Start blank")
    paste(page, TWO_GROUPS)
    return page.desk.grid


def settled(page):
    finish(page)
    pause = page.desk.findChild(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly)
    wait_until(lambda: not (pause.isActive() or is_busy(page.desk)))
    return page.desk.forecast and page.desk.forecast.results.plan


def paste(page, text):
    QGuiApplication.clipboard().setText(text)
    QTest.keySequence(page.desk.grid, QKeySequence.StandardKey.Paste)
    return settled(page)


def type_into(grid, row, column, text):
    grid.go_to(row, column)
    QTest.keyClicks(grid, text[0])
    QTest.keyClicks(grid.indexWidget(grid.currentIndex()), text[1:])


def test_the_example_stays_labelled_through_steps_that_do_as_they_say(
    page, tmp_path, answer_dialog
):
    press(page, "Start from the example")
    before = settled(page)
    assert before.c_auc == pytest.approx(plan("example").plan.c_auc)
    page.desk.outlook.steps.selectRow(2)
    press(page, "Apply the first 3 steps")
    after = settled(page)
    assert after.c_auc == pytest.approx(before.recruitment["c_auc"][2], abs=1e-3)
    assert after.people == before.people + before.recruitment["people"][:3].sum()
    assert "illustrative" in page.notice.message
    answer_dialog(tmp_path / "plan.html")
    press(page, "Save report…")
    assert "Saved" in finish(page)
    assert "illustrative" in (tmp_path / "plan.html").read_text(encoding="utf-8")
    press(page, "Undo")
    assert settled(page).c_auc == before.c_auc
    choose(page.starts, "blank")
    assert page.notice.message == ""


def test_the_figures_follow_each_key_and_escape_takes_them_back(page, grid):
    first = settled(page)
    assert first.c_auc == pytest.approx(0.75)
    type_into(grid, 1, 3, "75")
    assert settled(page).c_auc == pytest.approx(0.5)
    QTest.keyClick(grid.indexWidget(grid.currentIndex()), Qt.Key.Key_Escape)
    assert settled(page).c_auc == pytest.approx(0.75)
    type_into(grid, 0, 2, "100")
    QTest.keyClick(grid.indexWidget(grid.currentIndex()), Qt.Key.Key_Return)
    wait_until(lambda: grid.place == (1, 2))
    page.desk.outlook.effect.setValue(0.6)
    assert settled(page).people_needed > 2 * first.people_needed


def test_bad_entries_are_marked_and_survive_saving(window, page, grid, tmp_path, answer_dialog):
    type_into(grid, 0, 2, "many")
    type_into(grid, 1, 3, "140")
    assert settled(page) is None
    assert set(grid.cells.faults) == {(0, 2), (1, 3)}
    assert page.desk.outlook.banner.message.startswith("Row 1: Give the size")
    assert not page.report.isEnabled()
    answer_dialog(tmp_path / "draft.csv")
    press(page, "Save plan…")
    choose(page.starts, "blank")
    drop(window, tmp_path / "draft.csv")
    settled(page)
    assert grid.cells.sheet.rows == (("female", "", "many", "75"), ("male", "", "100", "140"))


def test_a_reshaped_plan_is_saved_as_the_command_line_reads_it(
    page, grid, tmp_path, answer_dialog, monkeypatch
):
    choose(page.desk.editor.columns, "Add")
    give_name(page, "Size")
    grid.go_to(0, 1)
    choose(page.desk.editor.columns, "Remove")
    assert grid.cells.sheet.columns == ("sex", "Size 2", "size", "prevalence %")
    grid.go_to(0, 0)
    press(page, "Add a group")
    paste(page, "Female\t=north\t1 200\t0,5")
    grid.go_to(0, 0)
    press(page, "Remove the selected groups")
    shown = settled(page)
    assert shown.cells["prevalence"].tolist() == [0.005, 0.25]
    answer_dialog(tmp_path / "ours.csv")
    press(page, "Save plan…")
    assert plan(tmp_path / "ours.csv").plan.cells.equals(shown.cells)


def test_a_paste_with_a_header_replaces_the_table_and_one_too_wide_is_refused(page, grid):
    before = grid.cells.sheet
    paste(page, "a\tb\t1\t2\t3")
    assert "5 columns" in page.banner.message
    paste(page, "site\tweight\nnorth\t3")
    assert page.banner.message.startswith("What you pasted")
    assert grid.cells.sheet == before
    paste(page, "site\tcases\tcontrols\nnorth\t10\t30\nsouth\t30\t10\n")
    assert grid.cells.sheet.rows == (("north", "40", "25"), ("south", "40", "75"))
    press(page, "Undo")
    assert grid.cells.sheet == before


def test_unsaved_edits_are_not_lost_unasked(window, page, grid, answers, tmp_path, answer_dialog):
    answers += [Answer.Cancel, Answer.Cancel, Answer.Save]
    choose(page.starts, "blank")
    assert not window.close()
    assert grid.cells.sheet != BLANK
    type_into(grid, 0, 2, "321")
    answer_dialog(tmp_path / "kept.csv")
    assert window.close()
    assert "321" in (tmp_path / "kept.csv").read_text(encoding="utf-8")


def test_the_edit_menu_undoes_the_plan_only_while_it_is_on_show(window, page, grid):
    edit = next(each for each in window.menuBar().actions() if "Edit" in each.text()).menu()
    undo = edit.actions()[0]
    window.sidebar.list.setCurrentRow(1)
    assert not undo.isEnabled()
    window.go_to(PlanPage)
    assert undo.isEnabled()
    wait_until(window.isActiveWindow)
    QTest.keySequence(grid, QKeySequence.StandardKey.Undo)
    assert grid.cells.sheet == BLANK
