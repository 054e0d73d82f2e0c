import multiprocessing

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.pages.evaluate.more_options import BY_NUMBER, BY_SPLIT
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.evaluate.ways import Way
from desktop_app.pages.models.page import ModelsPage
from engine.suffixes import TABLE_SUFFIXES
from engine.workflows.train import train
from tests.desktop_app.user import choose, drop, finish, open_tab, press, wait_until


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


def test_the_demo_leads_to_a_report_with_its_map(microphone, page, tmp_path, answer_dialog):
    press(page, "Try the demo")
    assert finish(page) == ""
    assert "synthetic" in page.pane.verdict.notices.text()
    assert page.pane.verdict.banner.message == page.results.assessment.verdict.sentence
    answer_dialog(tmp_path / "demo.html")
    press(page, "Save report…")
    assert "Saved" in finish(page)
    assert "synthetic" in (tmp_path / "demo.html").read_text(encoding="utf-8")

    page.pane.go_to("Map")
    press(page, "Draw the map")
    assert finish(page) == ""
    QTest.keyClicks(open_tab(page.pane).plots[0][1], "  ")
    wait_until(lambda: page.clips.player.job.running)
    wait_until(lambda: not page.clips.player.job.running)
    assert page.banner.message == ""

    press(page, "Save report…")
    assert "Saved" in finish(page)
    report = (tmp_path / "demo.html").read_text(encoding="utf-8")
    assert all(words in report for words in ("synthetic", "UMAP"))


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
    page.form.more.splitting.setCurrentText(BY_NUMBER)
    page.form.more.folds.setValue(3)
    press(page, "Evaluate")
    assert finish(page) == ""
    assessment = page.results.assessment
    assert len(assessment.folds) == 3
    assert set(assessment.groups["confound"]) == {"age"}
    assert assessment.groups["group"].nunique() == 2
    assert assessment.metrics["auc"].value > 0.7
    answer_dialog(tmp_path / "all")
    choose(page.report.menu, "Figures")
    assert "Saved" in finish(page)
    for name in ("results.json", "tables/groups.csv", "figures/roc.svg", "figures/roc.png"):
        assert (tmp_path / "all" / name).is_file()

    press(page, "Evaluate")
    press(page, "Cancel")
    wait_until(lambda: not multiprocessing.active_children())
    assert page.form.run.isEnabled()
    assert page.results.assessment is assessment


def test_a_finished_model_is_tested_on_the_part_that_a_column_names(
    window, page, cohort, tmp_path, answer_dialog
):
    trained = cohort["speaker"].isin(cohort["speaker"].unique()[:3])
    tested = cohort["speaker"].isin(cohort["speaker"].unique()[5:])
    cohort[trained].to_csv(tmp_path / "first.csv", index=False)
    train(tmp_path / "first.csv", target="stress", out=tmp_path / "ours.voxmodel")
    second = cohort.assign(part=tested.map({True: "test", False: "train"}))[~trained]
    second.to_csv(tmp_path / "second.csv", index=False)
    drop(window, tmp_path / "second.csv")
    finish(page)
    ways, more = page.form.ways, page.form.more
    ways.choice.setCurrentText(Way.MODEL)
    press(page, "Evaluate")
    assert "'starter' compares speech with a calm baseline" in finish(page)

    answer_dialog(tmp_path / "ours.voxmodel")
    QTest.keyClick(ways.model, Qt.Key.Key_Down)
    press(page, "More options")
    assert not more.remedies["remove"].isVisible()
    more.splitting.setCurrentText(BY_SPLIT)
    press(page, "Evaluate")
    assert "splitting the speakers" in finish(page)
    more.fold_column.setCurrentText("part")
    press(page, "Evaluate")
    assert finish(page) == ""
    assert page.results.provenance.settings["model"] == "ours"
    assert page.results.assessment.folds["speakers"].tolist() == [5]


def test_recipes_are_picked_ranked_and_opened(window, page, cohort, tmp_path, answer_dialog):
    cohort.to_csv(tmp_path / "cohort.csv", index=False)
    drop(window, tmp_path / "cohort.csv")
    finish(page)
    press(page, "Choose recipes")
    picker = page.form.ways.recipe.picker
    finish(page)
    QTest.keyClicks(picker.search, "resemblyzer 3s svm ready")
    assert picker.shown == ["stress-resemblyzer-3s-svm"]
    own = tmp_path / "pitch.toml"
    own.write_text("encoders = 7")
    answer_dialog(own)
    press(picker, "Add a file…")
    finish(page)
    assert "Correct the recipe" in picker.banner.message
    own.write_text('encoders = ["voice-measures"]\n[evaluation]\nfolds = 3')
    press(picker, "Add a file…")
    finish(page)
    press(picker, "Done")
    column, value = page.form.more.rows.conditions[0]
    column.setCurrentText("sex")
    value.setCurrentText("female")
    press(page, "Compare")
    assert finish(page) == ""
    best, other = page.results.comparison.standings
    assert {best.recipe, other.recipe} == {"default", "pitch"}
    assert len(page.results.assessment.folds) == 3
    assert set(page.results.predictions["sex"]) == {"female"}

    QTest.keyClick(page.stage.ranking.table, Qt.Key.Key_Down)
    QTest.keyClick(page.stage.ranking.table, Qt.Key.Key_Return)
    assert page.results is other.results
    page.pane.follow_ups.remedies_wanted.emit()
    assert finish(page) == ""
    press(page, "Back to the ranking")
    best, other = page.results.comparison.standings
    assert best.results.remedies is None
    before = other.results.remedies.figures.query("remedy == 'none' and metric == 'auc'")
    assert before["value"].item() == pytest.approx(other.results.assessment.metrics["auc"].value)


def test_folds_that_the_form_chose_are_announced_and_taken_back(window, page, cohort, tmp_path):
    cohort.to_csv(tmp_path / "cohort.csv", index=False)
    drop(window, tmp_path / "cohort.csv")
    finish(page)
    press(page, "Choose recipes")
    finish(page)
    picker, more = page.form.ways.recipe.picker, page.form.more
    for folds in (5, None):
        picker.ask(
            page.form.ways.recipe.names, ["default"] * bool(folds) + ["stress-resemblyzer-3s-svm"]
        )
        finish(page)
        press(picker, "Done")
        assert more.options().get("folds") == folds
        assert more.folds_note.isVisible() == bool(folds)


def test_missing_weights_are_those_of_the_chosen_recipe(
    no_weights, window, page, cohort, tmp_path, answer_dialog
):
    cohort.to_csv(tmp_path / "cohort.csv", index=False)
    drop(window, tmp_path / "cohort.csv")
    finish(page)
    page.form.ways.recipe.choose(["stress-byols-5s-svm"])
    press(page, "Evaluate")
    assert "the encoder byols" in finish(page)
    press(page, "Open the Models page")
    assert window.pages[ModelsPage].isVisible()
    window.go_to(EvaluatePage)
    (tmp_path / "other.pth").write_text("something else")
    answer_dialog(tmp_path / "other.pth")
    press(page, "Use a weights file…")
    assert "byol" in finish(page).lower()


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


def test_the_page_takes_the_tables_that_the_engine_reads():
    assert set(EvaluatePage.suffixes) == TABLE_SUFFIXES
