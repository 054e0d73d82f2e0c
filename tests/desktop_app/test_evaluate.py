import multiprocessing

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.evaluate.results_pane import ResultsPane
from desktop_app.pages.evaluate.views.roc_plot import RocAxes
from engine.study.tables import TABLE_SUFFIXES
from tests.desktop_app.user import drop, press, wait_until
from tests.reports.cohorts import SHAPES


@pytest.fixture
def page(window):
    return window.pages[EvaluatePage]


@pytest.fixture
def cohort(speech_data):
    corpus = speech_data / "crema-d"
    table = pd.read_csv(corpus / "cohort.csv", dtype=str).dropna(subset="stress")
    table = table[table["speaker"].isin(table["speaker"].unique()[:10])]
    table = table.groupby(["speaker", "stress"]).head(3)
    table["file"] = [str(corpus / name) for name in table["file"]]
    return table[["file", "speaker", "stress", "sex", "age"]]


def finish(page):
    wait_until(lambda: not page.job.running)
    return page.banner.message


def test_a_first_launch_offers_the_demo_whose_report_can_be_saved(page, tmp_path, answer_dialog):
    press(page, "Try the demo")
    assert finish(page) == ""
    assert "synthetic" in page.pane.verdict.notices.text()
    assert page.pane.verdict.banner.message == page.results.assessment.verdict.sentence
    answer_dialog(tmp_path / "demo.html")
    press(page, "Save report…")
    assert "Saved" in finish(page)
    assert "synthetic" in (tmp_path / "demo.html").read_text(encoding="utf-8")


def test_a_table_is_evaluated_as_the_form_says(window, page, cohort, tmp_path, answer_dialog):
    cohort.to_csv(tmp_path / "cohort.csv", index=False)
    drop(window, tmp_path / "cohort.csv")
    assert finish(page) == ""
    assert page.form.target.currentText() == "stress"
    page.form.positive.setFocus()
    QTest.keyClick(page.form.positive, Qt.Key.Key_Tab)
    assert window.focusWidget() is page.form.confounds.rows["sex"].box
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Space)
    page.form.confounds.rows["age"].edges.setText("40")
    page.form.folds.setValue(3)
    press(page, "Evaluate")
    assert finish(page) == ""
    assessment = page.results.assessment
    assert len(assessment.folds) == 3
    assert set(assessment.groups["confound"]) == {"age"}
    assert assessment.groups["group"].nunique() == 2
    assert assessment.metrics["auc"].value > 0.7
    answer_dialog(tmp_path / "all")
    press(page, "Export all…")
    assert "Saved" in finish(page)
    assert (tmp_path / "all" / "results.json").is_file()

    press(page, "Evaluate")
    press(page, "Cancel")
    wait_until(lambda: not multiprocessing.active_children())
    assert page.form.run.isEnabled()
    assert page.results.assessment is assessment


def test_bad_tables_are_explained(window, page, cohort, tmp_path):
    def complaint(table):
        table.to_csv(tmp_path / "bad.csv", index=False)
        drop(window, tmp_path / "bad.csv")
        finish(page)
        page.form.target.setCurrentText("stress")
        press(page, "Evaluate")
        return finish(page)

    drop(window, tmp_path / "absent.csv")
    assert "no such file" in finish(page)
    assert "who is speaking" in complaint(cohort.drop(columns="speaker"))
    assert "one class" in complaint(cohort.assign(stress="1"))
    assert "folds" in complaint(cohort.head(18))


def test_missing_weights_come_with_a_way_to_add_them(no_weights, page, tmp_path, answer_dialog):
    press(page, "Try the demo")
    assert "download failed" in finish(page)
    (tmp_path / "other.safetensors").write_text("something else")
    answer_dialog(tmp_path / "other.safetensors")
    press(page, "Use a weights file…")
    assert "other.safetensors" in finish(page)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_result_is_drawn_as_plain_text_within_the_window(qtbot, shape):
    pane = ResultsPane(SHAPES[shape]())
    qtbot.addWidget(pane)
    pane.resize(850, 600)
    for place in range(pane.tabs.count()):
        pane.tabs.setCurrentIndex(place)
        assert not pane.grab().isNull()
    assert pane.minimumSizeHint().width() <= 850
    formats = {label.textFormat() for label in pane.findChildren(QLabel) if label.text()}
    assert formats == {Qt.TextFormat.PlainText}


def test_each_roc_curve_is_the_assessments(qapp):
    roc = SHAPES["binary"]().assessment.roc
    axes = RocAxes(roc)
    for name, points in roc.groupby("curve"):
        assert axes.lines[name].xData.tolist() == points["fpr"].tolist()
        assert axes.lines[name].yData.tolist() == points["tpr"].tolist()


def test_the_page_takes_the_tables_that_the_engine_reads():
    assert set(EvaluatePage.suffixes) == TABLE_SUFFIXES
