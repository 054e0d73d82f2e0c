import shutil
import zipfile

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLabel, QLineEdit

from desktop_app.jobs.threads import wait_for_threads
from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from engine.annotations.tiers import SECOND, TURNS, Segment, ticks
from engine.study.store.annotations import Edit, Layer
from engine.study.store.people import Scope
from engine.study.store.study import create_study, open_study
from engine.study.store.tiers import TierSpec
from tests.desktop_app.studies import (
    filter_by,
    make_study,
    question,
    settled,
    show_study,
    shown,
    type_into,
    write_noise,
)
from tests.desktop_app.user import PATIENCE_S, drop, finish, press, wait_until


def label(folder, text):
    with open_study(folder) as study:
        study.tiers.add(TierSpec("mood"))
        study.annotations.apply(Edit(Layer(1, "mood"), added=(Segment(0, SECOND // 20, text),)))


def all_text(window):
    texts = [each.text() for kind in (QLabel, QLineEdit) for each in window.findChildren(kind)]
    for model in filter(None, (view.model() for view in window.findChildren(QAbstractItemView))):
        texts += [
            str(model.index(row, place).data())
            for row in range(model.rowCount())
            for place in range(20)
        ]
    return "\n".join(texts)


def test_a_dropped_folder_and_an_untidy_sheet_become_a_study(window, tmp_path, answer_dialog):
    for name in ("07_pre_a", "07_post_a", "12_pre_a", "loose"):
        write_noise(tmp_path / "audio" / f"{name}.wav")
    (tmp_path / "audio" / "12_post_a.wav").write_text("not audio")
    (tmp_path / "people.csv").write_text("Nr;Sex;Phone\n07;f;123\n12;m;456\n30;f;789\n")
    page = window.pages[CohortPage]
    drop(window, tmp_path / "audio")
    wait_until(lambda: page.importing and page.importing.isVisible())
    drop(window, tmp_path / "people.csv")
    finish(page)
    panel = page.importing
    assert "No column names the speaker" in panel.banner.message
    for name, meaning in (("Nr", "speaker"), ("Phone", "ignored")):
        QTest.keyClicks(panel.form.meanings[name], meaning[:2])
    finish(page)
    assert panel.form.pattern.text() == "{speaker}_*"
    panel.form.pattern.selectAll()
    QTest.keyClicks(panel.form.pattern, "{speaker}_{visit}_*")
    finish(page)
    assert panel.summary.text() == "4 recordings, 3 participants; 1 will be left out"
    assert ("07_pre_a.wav", "07", "pre", "f", "") in panel.table.rows
    assert "no recording: 30" in panel.banner.message

    answer_dialog(tmp_path / "Pilot")
    press(panel, "Create a study and import…")
    wait_until(lambda: page.work.checking.running)
    page.work.checking.cancel()
    assert settled(page) == "Imported 3 recordings. Left out: 2. Remarks: 1."
    press(page, "See the report")
    assert page.views.report.isVisible()
    assert [what for what, _ in page.views.report.rows] == ["loose.wav", "12_post_a.wav", "Remark"]
    assert [each.name for each in page.work.snapshot.columns] == ["Sex"]
    press(page, "Check quality")
    finish(page)
    assert shown(page.views.recordings, "Quality") == ["No speech"] * 3


def test_a_cancelled_import_keeps_whole_recordings_only(window, tmp_path):
    page = show_study(window, make_study(tmp_path / "Pilot"))
    for number in range(300):
        write_noise(tmp_path / "more" / f"Q{number}_a.wav")
    drop(window, tmp_path / "more")

    def cancel_soon(stage, done, total):
        if stage == "Importing recordings" and done >= 3:
            page.work.job.cancel()

    page.work.job.progressed.connect(cancel_soon)
    wait_until(lambda: page.importing)
    press(page.importing, "Import")
    assert "Stopped" in finish(page)
    assert len(page.work.snapshot.recordings) >= 6 + 3
    assert not page.work.survey.missing
    assert not any((tmp_path / "Pilot" / "incoming").iterdir())


def test_a_cancelled_export_leaves_no_draft(window, tmp_path):
    folder = make_study(tmp_path / "Pilot", {f"P{number}": "f7" for number in range(40)})
    page = show_study(window, folder)
    page.work.job.progressed.connect(lambda _, done, total: done == 2 and page.work.job.cancel())
    page.work.export(tmp_path / "exports" / "out", "eaf", audio=True)
    assert settled(page) == ""
    assert not list((tmp_path / "exports").glob("unfinished*"))


def test_nor_does_an_export_that_is_cut_short_by_closing_the_study(window, tmp_path):
    folder = make_study(tmp_path / "Pilot", {f"P{number}": "f7" for number in range(40)})
    page = show_study(window, folder)
    page.work.job.progressed.connect(lambda _, done, total: done == 2 and window.studies.close())
    page.work.export(tmp_path / "exports" / "out", "eaf", audio=True)
    wait_until(lambda: not window.workspace.open_study.study)
    wait_for_threads(PATIENCE_S)
    assert not list((tmp_path / "exports").glob("unfinished*"))


def test_missing_audio_is_flagged_and_found_under_another_name(window, tmp_path, answer_dialog):
    folder = make_study(tmp_path / "Pilot")
    with open_study(folder) as study:
        study.recordings.path(study.recordings.get(1)).unlink()
    (tmp_path / "audio" / "P1_a.wav").rename(tmp_path / "audio" / "renamed.wav")
    page = show_study(window, folder)
    finish(page)
    assert shown(page.views.recordings, "Quality")[:2] == ["Audio missing", "Good"]
    answer_dialog(tmp_path / "audio")
    press(page, "Find the audio…")
    assert finish(page) == "Found the audio of 1 recording."
    assert shown(page.views.recordings, "Quality")[0] == "Good"


def test_a_merge_is_settled_and_exported(window, tmp_path, answer_dialog):
    folder = make_study(tmp_path / "Pilot")
    other = make_study(tmp_path / "Other", {"P1": ("male", "10"), "P2": ("m", "65"), "P3": "f7"})
    label(folder, "calm")
    label(other, "tense")
    page = show_study(window, folder)
    answer_dialog(other)
    press(page, "Merge…")
    assert settled(page) == "Merged in 1 new participant and 2 new recordings."
    press(page, "Settle")
    table, open_study = page.views.conflicts.table, window.workspace.open_study
    assert table.rows[0] == ("P1: sex", "female", "male", "Other")
    assert "tense" in table.rows[-1][2]

    open_study.set_rater("R1")
    assert len(table.rows) == 3
    assert "tense" not in all_text(page)
    assert "Final tiers" in page.notices.message
    open_study.set_rater("")

    press(page, "Keep ours")
    press(page, "Take all of theirs…")
    press(question(window), "Settle them all")
    assert settled(page) == "Settled 3 conflicts."
    assert page.work.snapshot.people[0].fields == {"sex": "female", "age": "10"}

    answer_dialog(tmp_path / "out")
    press(page, "Export…")
    question(window).findChild(QCheckBox).setChecked(True)
    press(window, "Choose where…")
    assert "Exported" in settled(page)
    assert "tense" in (tmp_path / "out" / "P1" / "P1_a.eaf").read_text(encoding="utf-8")
    assert (tmp_path / "out" / "P3" / "P3_b.wav").exists()


@pytest.fixture
def labelled(small_cohort, tmp_path):
    """The first actor is Zed, and the second has two voices in one recording."""
    clips = small_cohort.groupby(["speaker", "emotion"]).head(2).head(32)
    with create_study(tmp_path / "Actors") as study:
        sex = study.people.add_column("sex", Scope.PARTICIPANT)
        for name in ("mood", TURNS):
            study.tiers.add(TierSpec(name))
        for place, clip in enumerate(clips.itertuples()):
            original = tmp_path / f"{place}.opus"
            shutil.copy(clip.file, original)
            number = study.recordings.add(original, "Zed" if place < 4 else clip.speaker)
            recording = study.recordings.get(number)
            study.people.set_field(sex, recording.participant_id, clip.sex)
            whole = Segment(0, ticks(recording.duration), clip.emotion)
            study.annotations.apply(Edit(Layer(number, "mood"), added=(whole,)))
        turns = (Segment(0, SECOND, "A"), Segment(SECOND, 2 * SECOND, "B"))
        study.annotations.apply(Edit(Layer(5, TURNS), added=turns))
        return study.folder


def test_a_study_is_evaluated_and_a_withdrawal_leaves_nothing(
    window, labelled, tmp_path, answer_dialog
):
    page, evaluate = show_study(window, labelled), window.pages[EvaluatePage]
    press(page, "Evaluate")
    assert finish(evaluate) == ""
    assert evaluate.form.target.currentText() == "mood"
    assert not {"start", "end", "baseline", "visit"} & set(evaluate.form.confounds.rows)
    assert "1 recording" in evaluate.form.note.text()
    press(evaluate.form, "Evaluate")
    assert finish(evaluate) == ""
    assert "Zed" in set(evaluate.results.predictions["speaker"])

    window.go_to(CohortPage)
    settled(page)
    page.views.tabs.setCurrentWidget(page.views.outputs)
    answer_dialog(tmp_path / "kept.zip")
    press(page, "Save a copy…")
    assert "Saved" in settled(page)
    assert "report.html" in zipfile.ZipFile(tmp_path / "kept.zip").namelist()

    people = page.views.participants
    page.views.tabs.setCurrentWidget(people)
    filter_by(people, "Zed")
    type_into(people, [0], "sex", "other")
    press(people, "Withdraw…")
    dialog = question(window)
    wait_until(lambda: "4 recordings" in dialog.words.text())
    assert "mood" in dialog.words.text()
    page.work.check_quality()
    press(dialog, "Withdraw for good")
    assert not page.work.checking.running
    press(dialog, "Copy the list")
    originals = [str(tmp_path / f"{place}.opus") for place in range(4)]
    assert QGuiApplication.clipboard().text().splitlines() == originals
    press(dialog, "Close")
    settled(page)
    wait_until(lambda: "Zed" not in all_text(window))
    assert evaluate.results is None
    assert not window.workspace.open_study.history.count()
    wait_until(lambda: len(shown(people, "Participant")) == 7)
    assert "Outdated" in page.views.outputs.table.rows[0][3]
    assert b"Zed" not in (labelled / "study.sqlite").read_bytes()
