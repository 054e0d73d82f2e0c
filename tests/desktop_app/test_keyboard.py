"""Every journey works by keyboard alone: the focus can be seen, can leave, and is never lost."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.plan.page import PlanPage
from desktop_app.pages.recordings.page import RecordingsPage
from desktop_app.theme.appearance import appearance
from tests.desktop_app.studies import make_study, show_study
from tests.desktop_app.user import finish, is_busy, press, wait_until

MOST_STOPS = 60


@pytest.fixture
def window(window):
    wait_until(window.isActiveWindow)
    return window


def greys(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits(), dtype=int)


def tab_round(window):
    """Each stop on the way from the sidebar back to it, with its look in and out of focus."""
    window.sidebar.list.setFocus()
    for _ in range(MOST_STOPS):
        stop = QApplication.focusWidget()
        focused = greys(stop)
        QTest.keyClick(stop, Qt.Key.Key_Tab)
        assert QApplication.focusWidget() is not stop, f"{stop.accessibleName()} traps Tab"
        yield stop, focused, greys(stop)
        if window.sidebar.list.hasFocus():
            return
    pytest.fail("Tab never comes back to the sidebar")


def test_tab_goes_round_each_page_and_every_stop_shows_the_focus(window, tmp_path, no_weights):
    show_study(window, make_study(tmp_path / "Pilot"))
    press(window.go_to(PlanPage), "Start blank")
    faint = set()
    for scheme in ("Dark", "Light"):
        appearance().choose(scheme)
        wait_until(lambda: not is_busy(appearance()))
        for kind in (CohortPage, RecordingsPage, EvaluatePage, PlanPage):
            finish(window.go_to(kind))
            for stop, focused, at_rest in tab_round(window):
                # As much as a 2 px ring round the smallest button.
                if (abs(focused - at_rest) > 60).sum() < 160:
                    faint.add((scheme, kind.title, type(stop).__name__, stop.accessibleName()))
    assert faint == set()


def test_the_focus_follows_a_page_from_stage_to_stage(window, tmp_path, answer_dialog):
    random = np.random.default_rng(0)
    columns = {"label": [0, 1] * 20, "sex": random.choice(["f", "m"], 40)}
    pd.DataFrame(columns).to_csv(tmp_path / "people.csv", index=False)
    answer_dialog(tmp_path / "people.csv")
    page = window.go_to(EvaluatePage)
    page.take_keys()
    assert page.demo.hasFocus()
    QTest.keyClick(page.demo, Qt.Key.Key_Tab)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    assert finish(page) == ""
    wait_until(page.form.ways.choice.hasFocus)
    page.form.run.setFocus()
    QTest.keyClick(page.form.run, Qt.Key.Key_Space)
    assert finish(page) == ""
    wait_until(page.pane.tabs.tabBar().hasFocus)
