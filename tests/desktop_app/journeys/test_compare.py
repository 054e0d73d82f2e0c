"""A researcher brings interviews and an untidy sheet, removes the interviewer, and compares."""

import openpyxl
import pytest
from PySide6.QtWidgets import QApplication

from benchmarks.interviewer import overlap, splice
from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from engine.study.study_tables import read_table_or_study
from tests.desktop_app.journeys.keyboard import focus_name, focused, keys
from tests.desktop_app.user import finish, wait_until

NAMES = ("Orléans/P{:02}_talk", "Orléans/vague 2/p{} entretien", "2026-03-04 P{:03} final")


@pytest.fixture
def asked(crema, tmp_path):
    """Writes the interviews and their sheet. Gives when the interviewer speaks, by participant."""
    clips = crema.groupby(["speaker", "emotion"])["file"].agg(list)
    interviewer, *actors = sorted(set(crema["speaker"]))[:11]
    book, asked = openpyxl.Workbook(), {}
    for cells in (["Pilot, spring"], [], ["Participant ID", "Sex", "Group", "Notes"]):
        book.active.append(cells)
    for number, actor in enumerate(actors, 1):
        questions = (2 * clips[interviewer, "neutral"])[number:]
        answers = clips[actor, "anger" if number % 2 else "neutral"]
        turns = [answers[:1], questions[:2], answers[1:3]]
        path = tmp_path / "Entretiens été" / f"{NAMES[number % 3].format(number)}.wav"
        asked[f"P{number}"] = splice(path, turns)[1:2]
        sex = ("F", "male", "Female ", "female", "Male")[number % 5]
        book.active.append([f"P{number}", sex, "Stress" if number % 2 else "Control"])
    book.active.append([])
    book.active.append(["P11", "F", "Control", "did not come"])
    book.save(tmp_path / "people.xlsx")
    return asked


def answer_modal(window, *names):
    wait_until(lambda: QApplication.activeModalWidget() and focused().window() is not window)
    keys(*names)
    window.activateWindow()  # With no window manager, nothing else gives the keys back.
    wait_until(window.isActiveWindow)


def test_by_keyboard_alone(window, asked, tmp_path, answer_dialog, microphone):
    cohort, evaluate = window.pages[CohortPage], window.pages[EvaluatePage]
    wait_until(window.isActiveWindow)
    keys("Ctrl+4", "Ctrl+I")
    wait_until(lambda: focus_name() == "Add a folder…")
    answer_dialog(tmp_path / "Entretiens été")
    keys("Space", "Tab")
    answer_dialog(tmp_path / "people.xlsx")
    keys("Space")
    finish(cohort)
    answer_dialog(tmp_path / "Pilot")
    keys("Ctrl+Return")
    wait_until(lambda: cohort.work.snapshot.recordings)
    assert finish(cohort) == "Imported 10 recordings. In the sheet but with no recording: P11."

    keys("Ctrl+R")
    answer_modal(window, "Return")
    wait_until(lambda: focused() and focus_name() == "Voices")
    assert finish(cohort).startswith("Removed the interviewer from")
    assert len(cohort.work.survey.unmarked) <= 2
    voices, heard = cohort.views.voices, []
    voices.player.moved.connect(heard.append)
    keys("Space")
    wait_until(lambda: heard)
    before = voices.table.rows[0]
    keys("X")
    wait_until(lambda: voices.table.rows[0][3:5] == before[4:2:-1])
    keys("Ctrl+Z", "A", "A")
    wait_until(lambda: voices.count.text() == "2 of 10 confirmed")
    table = read_table_or_study(tmp_path / "Pilot", ())
    for person, listing in zip(table.texts("speaker"), table.listings.values(), strict=True):
        assert overlap(listing.within, asked[person]) < 0.2 < 2 < overlap(listing.within, [(0, 99)])

    keys("Ctrl+6")
    wait_until(lambda: focus_name() == "What to do")
    keys("Tab", "Space")
    finish(evaluate)
    picker = evaluate.form.ways.recipe.picker
    wait_until(picker.search.hasFocus)
    assert "stress-byols-5s-svm" not in picker.shown
    keys(*"RESEMBLYZER", "Space", *"SVM")
    answer_modal(window, "Down", "Space", "Down", "Space", "Return")
    keys("Ctrl+Return")
    wait_until(lambda: evaluate.results or evaluate.banner.message)
    assert finish(evaluate) == ""
    results = evaluate.results
    assert len(results.comparison.standings) == 3
    assert results.predictions["score"].count() == 10
    assert {"unchecked_turns", "no_recording"} <= {each.kind for each in results.findings}
    assert set(results.assessment.cells.iloc[:, 0]) == {"Sex female", "Sex male"}

    for key, name in (("P", "paper.pdf"), ("F", "For the paper")):
        answer_dialog(tmp_path / name)
        window.activateWindow()
        wait_until(focused)
        keys("Ctrl+E")
        wait_until(QApplication.activePopupWidget)
        keys(key)
        wait_until(lambda name=name: name in evaluate.banner.message)
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "For the paper" / "figures" / "recipes.pdf").exists()
    report = (tmp_path / "For the paper" / "report.html").read_text(encoding="utf-8")
    assert "turns were removed from 10 recordings" in report
    assert "In 8 of them the turns were found automatically" in report
