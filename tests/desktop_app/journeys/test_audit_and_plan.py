"""Someone with only a vendor's scores audits them, then plans the next cohort."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.plan.page import PlanPage
from tests.desktop_app.journeys.keyboard import focus_name, keys
from tests.desktop_app.user import finish, wait_until


@pytest.fixture
def people():
    random = np.random.default_rng(0)
    age = random.integers(50, 90, 300)
    ill = random.random(300) < 1 / (1 + np.exp((72 - age) / 6))
    columns = {
        "Patient ID": [f"P{number:03}" for number in range(300)],
        "Age (years)": age,
        "Sex": random.choice(["F", "M"], 300),
        "Diagnosis": np.where(ill, "Dementia", "Healthy"),
        "Voice risk score": (1.3 * age - 40 + random.normal(0, 8, 300)).round(1),
    }
    return pd.DataFrame(columns)


def test_by_keyboard_alone(window, people, tmp_path, answer_dialog):
    people.to_csv(tmp_path / "vendor.csv", sep=";", decimal=",", index=False)
    ill = people["Diagnosis"] == "Dementia"
    evaluate, plan = window.pages[EvaluatePage], window.pages[PlanPage]
    wait_until(window.isActiveWindow)

    answer_dialog(tmp_path / "vendor.csv")
    keys("Ctrl+O")
    assert finish(evaluate) == ""
    assert evaluate.stage.currentWidget().question.text() == (
        "Does “Voice risk score” follow “Diagnosis”, or only Age (years) and Sex?"
    )
    assert "Patient ID" not in evaluate.form.confounds.rows
    wait_until(lambda: focus_name() == "What to do")
    keys("Tab", "Tab", "Tab", "Space", "Ctrl+Return")
    wait_until(lambda: evaluate.results or evaluate.banner.message)
    assert finish(evaluate) == ""
    assessment = evaluate.results.assessment
    auc = roc_auc_score(ill, people["Voice risk score"])
    assert assessment.metrics["auc"].value == pytest.approx(auc)
    assert assessment.verdict.outcome == "not_shown"
    assert evaluate.results.provenance.settings["held out"] == "yes"

    wait_until(evaluate.pane.tabs.tabBar().hasFocus)
    for _ in evaluate.pane.titles[1:]:
        keys("Right")
        finish(evaluate)
    assert evaluate.pane.titles[evaluate.pane.tabs.currentIndex()] == "Methods"
    answer_dialog(tmp_path / "audit.html")
    keys("Ctrl+S")
    wait_until(lambda: "audit.html" in evaluate.banner.message)
    report = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert f"the model picks the first {100 * auc:.0f} times in 100" in report
    assert "gives most away is Age (years)" in report

    keys("Shift+Tab")
    assert focus_name() == "Plan the next cohort"
    keys("Space")
    wait_until(lambda: plan.desk and plan.desk.forecast)
    before = plan.desk.forecast.results.plan
    assert (before.people, before.prevalence) == pytest.approx((300, ill.mean()))
    assert "“Dementia”" in plan.notice.message
    answer_dialog(tmp_path / "plan.html")
    keys("Ctrl+Shift+S")
    wait_until(lambda: "plan.html" in plan.banner.message)
    assert "Or start a new cohort" in (tmp_path / "plan.html").read_text(encoding="utf-8")

    keys("Tab", "Tab", "Tab", "Tab", "Ctrl+End", "Tab", "Space")
    wait_until(lambda: plan.desk.forecast)
    assert plan.desk.forecast.results.plan.c_auc < 0.52 < 0.75 < before.c_auc
    answer_dialog(tmp_path / "next.csv")
    keys("Ctrl+S")
    wait_until(lambda: "next.csv" in plan.banner.message)
    saved = pd.read_csv(tmp_path / "next.csv")
    assert list(saved) == ["Age (years)", "Sex", "size", "prevalence %"]
    assert saved["size"].sum() == 300 + before.recruitment["people"].sum()
