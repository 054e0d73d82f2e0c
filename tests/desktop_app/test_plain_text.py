"""Every widget of every page, with a study open in which all that a user can name is markup."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QTabWidget,
    QWidget,
)

from desktop_app.pages.evaluate.page import EvaluatePage
from engine.annotations.tiers import Segment, ticks
from engine.classifiers.model import STARTER
from engine.study.store.annotations import Edit, Layer
from engine.study.store.people import Scope
from engine.study.store.study import create_study
from engine.study.store.tiers import Label, TierSpec
from tests.desktop_app.studies import show_study, write_noise
from tests.desktop_app.user import drop, finish, press

MARK = "<u>Q&Z"


def marked(name):
    return f"{MARK} {name}"


def rendered(text):
    """As Qt shows text of no stated format."""
    if not Qt.mightBeRichText(text):
        return text
    document = QTextDocument()
    document.setHtml(text)
    return document.toPlainText()


def without_mnemonics(text):
    return "&".join(part.replace("&", "") for part in text.split("&&"))


def texts_of(widget):
    yield rendered(widget.toolTip())
    if isinstance(widget, QLabel):
        plain = widget.textFormat() == Qt.TextFormat.PlainText
        yield widget.text() if plain else rendered(widget.text())
    if isinstance(widget, QAbstractButton):
        yield without_mnemonics(widget.text())
    if isinstance(widget, QTabWidget):
        yield from (without_mnemonics(widget.tabText(at)) for at in range(widget.count()))
    if isinstance(widget, QGraphicsView):
        for item in widget.items():
            yield rendered(item.toolTip())
            yield item.toPlainText() if isinstance(item, QGraphicsTextItem) else ""
    if isinstance(widget, QAbstractItemView) and (model := widget.model()):
        row = 0
        while row < 5 and model.hasIndex(row, 0):
            cells = (model.index(row, at) for at in range(30) if model.hasIndex(row, at))
            yield from (rendered(cell.data(Qt.ItemDataRole.ToolTipRole) or "") for cell in cells)
            row += 1


def shown_by(window, page):
    """With each of its tabs opened, since many are built only then."""
    found = set()
    for tabs in [None, *page.findChildren(QTabWidget)]:
        for at in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(at)
            finish(page)
            found |= {text for widget in page.findChildren(QWidget) for text in texts_of(widget)}
    return found | {without_mnemonics(each.text()) for each in window.findChildren(QAction)}


def check(texts):
    assert [text for text in texts if text.replace(MARK, "").count("Q&Z") or "QZ" in text] == []
    assert any(MARK in text for text in texts)


@pytest.fixture
def study(tmp_path):
    with create_study(tmp_path / marked("study")) as study:
        column = study.people.add_column(marked("column"), Scope.PARTICIPANT)
        labels = tuple(Label(marked(name), "#0072b2") for name in "ab")
        tier = study.tiers.add(TierSpec(marked("tier"), labels=labels, rated=True))
        raters = [marked("rater 1"), marked("rater 2")]
        for rater in raters:
            study.tiers.add_rater(rater)
        for name in map(marked, "12"):
            number = study.recordings.add(write_noise(tmp_path / f"{name}.wav"), name, marked("v"))
            for label in labels:
                study.conflicts.offer_field(column, study.people.find(name), label.text, name)
            for rater, label in zip(["", *raters], [labels[0], *labels], strict=True):
                added = (Segment(0, ticks(0.08), label.text),)
                study.annotations.apply(Edit(Layer(number, tier.name, rater), added=added))
        study.outputs.add("model", marked("model"), MARK, STARTER.read_bytes(), [])
    return study.folder


def test_a_studys_names_are_shown_as_they_were_typed(window, study):
    show_study(window, study)
    check({text for kind in window.pages for text in shown_by(window, window.go_to(kind))})


def test_so_are_a_results_and_many_exclusions_are_said_first(window, tmp_path):
    random = np.random.default_rng(0)
    columns = {
        "label": ["0", "1"] * 40,
        marked("sex"): random.choice([marked("f"), marked("m")], 80),
        "score": [*random.uniform(size=60), *[None] * 20],
    }
    pd.DataFrame(columns).to_csv(table := tmp_path / f"{marked('table')}.csv", index=False)
    page = window.pages[EvaluatePage]
    drop(window, table)
    finish(page)
    for box in page.findChildren(QAbstractButton):
        if without_mnemonics(box.text()) == marked("sex"):
            box.setChecked(True)
    press(page, "Audit")
    assert finish(page) == ""
    assert "20 of 80 labelled rows were left out" in page.pane.verdict.caution.message
    check(shown_by(window, page))
