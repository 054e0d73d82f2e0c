from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.pages.evaluate.results_pane import ResultsPane
from desktop_app.widgets.blocks import WholeTable
from desktop_app.widgets.curves import RocAxes
from engine.confounds.controls.outcome import Controls
from engine.confounds.embedding_map import EmbeddingMap, MapPanel
from engine.reports.sections.groups import gaps, within_groups
from tests.desktop_app.user import is_busy, open_tab, wait_until
from tests.reports.cohorts import AWKWARD, SHAPES

POINTS = pd.DataFrame(
    {
        "x": np.arange(5.0),
        "y": np.arange(5.0) % 2,
        "group": AWKWARD,
        "label": AWKWARD[0],
        "file": [f"<b>{number}.wav" for number in range(5)],
        "speaker": "p1",
        "path": [f"clips/{number}.wav" for number in range(5)],
        "start": 1.0,
        "end": 2.5,
    }
)
MAP = EmbeddingMap(
    AWKWARD[1],
    AWKWARD[:2],
    tuple(MapPanel(title, AWKWARD[4], AWKWARD, POINTS) for title in AWKWARD[:3]),
    {"sex": ("female", "male"), "age": ("old", "young")},
    {"sex": "female", "age": "young"},
)
CONTROLS = Controls(
    pd.DataFrame(
        [
            ("room", AWKWARD[0], True, "auc", 0.9, 0.8, 1),
            ("room", "age", False, "ccc", *[np.nan] * 3),
        ],
        columns=["source", "predicted", "is_target", "metric", "value", "low", "high"],
    ),
    0.002,
    True,
    pd.DataFrame({"group": AWKWARD[:2] * 2, "hz": [125, 125, 4000, 4000], "level_db": -60.0}),
    pd.DataFrame({"set": 1, "row": [2, 9], "file": AWKWARD[:2], "left_out": [False, True]}),
    pd.DataFrame({"speaker": ["p1"], "other": ["p7"], "similarity": [0.97]}),
    "",
)


@pytest.fixture
def show(qtbot):
    def pane_of(results, tab=""):
        pane = ResultsPane(results, FollowUps(has_audio=True))
        qtbot.addWidget(pane)
        pane.resize(860, 660)
        pane.go_to(tab)
        with qtbot.waitExposed(pane):
            pane.show()
        wait_until(lambda: not is_busy(pane))
        return pane

    return pane_of


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_result_is_drawn_as_plain_text_within_the_window(show, shape):
    extras = {"controls": CONTROLS, "embedding_map": MAP} if shape == "awkward labels" else {}
    pane = show(replace(SHAPES[shape](), **extras))
    for title in pane.titles:
        pane.go_to(title)
        wait_until(lambda: not is_busy(pane))
        assert not pane.grab().isNull()
    assert pane.minimumSizeHint().width() <= 860
    assert pane.minimumSizeHint().height() <= 660
    formats = {label.textFormat() for label in pane.findChildren(QLabel) if label.text()}
    assert formats == {Qt.TextFormat.PlainText}


def test_the_groups_are_the_reports_own_tables_with_every_row_on_show(show):
    results = SHAPES["binary"]()
    pane = show(results, "Groups")
    tables = open_tab(pane).findChildren(WholeTable)
    expected = [*within_groups(results), *gaps(results)]
    assert [table.rows for table in tables] == [block.rows for block in expected]
    wait_until(lambda: [table.verticalScrollBar().maximum() for table in tables] == [0, 0])


def test_each_roc_curve_is_the_assessments(qapp):
    roc, axes = SHAPES["binary"]().assessment.roc, RocAxes()
    axes.show_roc(roc)
    for name, points in roc.groupby("curve"):
        assert axes.lines[name].xData.tolist() == points["fpr"].tolist()
        assert axes.lines[name].yData.tolist() == points["tpr"].tolist()


def test_the_controls_name_each_leak(show):
    pane = show(replace(SHAPES["binary"](), controls=CONTROLS), "Controls")
    cells = {
        cell
        for table in open_tab(pane).findChildren(WholeTable)
        for row in table.rows
        for cell in row
    }
    assert {AWKWARD[1], "p7"} <= cells


def test_a_point_of_the_map_is_named_and_played_by_mouse_or_keyboard(show):
    pane = show(replace(SHAPES["binary"](), embedding_map=MAP), "Map")
    view, played = open_tab(pane), []
    pane.follow_ups.clip_wanted.connect(lambda *clip: played.append(clip))
    assert len(view.plots) == 6
    _, plot = view.plots[3]

    def at(x, y):
        return plot.mapFromScene(plot.axes.mapViewToScene(QPointF(x, y)))

    QTest.mouseMove(plot.viewport(), at(2, 0))
    wait_until(lambda: view.caption.text().startswith("<b>2.wav"))
    for place in (at(2, 0.5), at(1, 1)):
        QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_PageDown, Qt.Key.Key_Space):
        QTest.keyClick(plot, key)
    assert played == [("clips/1.wav", 1, 2.5, 0), ("clips/4.wav", 1, 2.5, 0)]


def test_a_cancelled_redraw_leaves_the_choices_true_to_the_map(show):
    pane = show(replace(SHAPES["binary"](), embedding_map=MAP), "Map")
    sex, asked = open_tab(pane).within["sex"], []
    pane.follow_ups.map_wanted.connect(asked.append)
    QTest.keyClick(sex, Qt.Key.Key_Down)
    assert asked == [{"sex": "male"}]
    pane.follow_ups.allow(True)
    assert sex.currentText() == "female"
