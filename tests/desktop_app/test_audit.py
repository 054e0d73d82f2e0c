import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication

from desktop_app.pages.evaluate.more_options import BY_COLUMN
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.evaluate.ways import NO_SCORES, Way
from engine.workflows.evaluating.audit import audit
from tests.desktop_app.user import choose, drop, finish, press


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    female = np.arange(120) % 2
    label = random.random(120) < 0.25 + 0.5 * female
    columns = {
        "label": label.astype(int),
        "sex": np.where(female, "female", "male"),
        "score": (0.2 + 0.4 * female + 0.3 * random.random(120)).round(2),
        "wave": np.arange(120) % 3,
        "weight": 1 + np.arange(120) % 4,
    }
    pd.DataFrame(columns).to_csv(tmp_path / "predictions.csv", index=False)
    return tmp_path / "predictions.csv"


@pytest.fixture
def page(window, table):
    page = window.pages[EvaluatePage]
    drop(window, table)
    assert finish(page) == ""
    return page


def test_a_table_with_no_audio_is_audited_as_the_form_says(page, table, tmp_path, answer_dialog):
    ways, more = page.form.ways, page.form.more
    assert (ways.way, ways.score_column) == (Way.AUDIT, "score")
    ways.threshold.setText("high")
    press(page, "Audit")
    assert "threshold" in finish(page)
    ways.threshold.setText("0,7")
    ways.held_out.click()
    more.splitting.setCurrentText(BY_COLUMN)
    more.fold_column.setCurrentText("wave")
    more.weight.setCurrentText("weight")
    press(page, "Audit")
    assert finish(page) == ""
    options = {"threshold": 0.7, "held_out": True, "folds": "wave", "weight": "weight"}
    expected = audit(table, target="label", confounds="sex", score="score", **options)
    assert page.results.assessment.metrics == expected.assessment.metrics
    assert page.results.provenance == expected.provenance
    assert not {"Map", "Controls"} & set(page.pane.titles)

    ways.score.setCurrentText(NO_SCORES)  # The remedies are for the result, not for the form.
    press(page.pane.verdict, "Try the remedies")
    assert finish(page) == ""
    assert page.pane.titles[page.pane.tabs.currentIndex()] == "Remedies"
    assert set(page.results.remedies.figures["remedy"]) == {"none", "reweight", "match"}

    choose(page.report.menu, "methods")
    finish(page)
    assert QGuiApplication.clipboard().text().startswith("We analysed “label” in 120 speakers")
    answer_dialog(tmp_path / "report.pdf")
    choose(page.report.menu, "PDF")
    assert "Saved" in finish(page)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    answer_dialog(tmp_path)
    choose(page.report.menu, "Figures")
    assert "one of the inputs" in finish(page)

    more.remedies["match"].setChecked(True)
    press(page, "Audit")
    assert finish(page) == ""
    assert page.results.assessment.metrics == {}
    page.form.confounds.rows["sex"].box.click()
    press(page, "Audit")
    assert "Tick one" in finish(page)
