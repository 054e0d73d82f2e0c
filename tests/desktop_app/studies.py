"""A small real study, and reading and editing its tables as a person would."""

import numpy as np
import soundfile
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from desktop_app.pages.cohort.page import CohortPage
from desktop_app.widgets.question import Question
from engine.audio.quality import Quality
from engine.study.store.people import Scope
from engine.study.store.study import create_study
from tests.desktop_app.user import wait_until

PEOPLE = {"P1": ("female", "9"), "P2": ("male", "64"), "P10": ("F", "100")}
QUALITIES = {"P2_b.wav": Quality(0.05, 40, 3), "P10_a.wav": Quality(0, 7, 3)}


def write_noise(path):
    """Different for each name, and the same every time."""
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, np.random.default_rng([*path.name.encode()]).normal(0, 0.1, 800), 8000)
    return path


def make_study(folder, people=PEOPLE):
    """Two recordings each, whose originals lie beside it."""
    with create_study(folder) as study:
        columns = [study.people.add_column(name, Scope.PARTICIPANT) for name in ("sex", "age")]
        for person, values in people.items():
            for column, value in zip(columns, values, strict=True):
                study.people.set_field(column, study.people.add(person), value)
            for name in (f"{person}_a.wav", f"{person}_b.wav"):
                number = study.recordings.add(write_noise(folder.parent / "audio" / name), person)
                study.recordings.set_qualities({number: QUALITIES.get(name, Quality(0, 40, 3))})
    return folder


def show_study(window, folder):
    page = window.pages[CohortPage]
    window.studies.open(folder)
    wait_until(lambda: not window.studies.job.running and page.work.snapshot.people)
    return page


def settled(page):
    """Wait for a change to be made and shown, and return what the page then says."""
    wait_until(lambda: not (page.work.job.running or page.work.reading.job.running))
    return page.banner.message


def place_of(table, heading):
    return [field.heading for field in table.content.fields].index(heading)


def shown(tab, heading):
    rows, place = tab.table.content, place_of(tab.table, heading)
    return [rows.index(row, place).data() for row in range(rows.rowCount())]


def filter_by(tab, query):
    resets = []
    tab.table.content.modelReset.connect(lambda: resets.append(True))
    tab.filter.setText(query)
    wait_until(lambda: resets)


def begin_edit(tab, rows, heading):
    table, flags = tab.table, QItemSelectionModel.SelectionFlag
    table.go_to(rows[0], heading)
    for row in rows[1:]:
        table.selectionModel().select(table.content.index(row, 0), flags.Select | flags.Rows)
    QTest.keyClick(table, Qt.Key.Key_F2)
    return table.indexWidget(table.currentIndex())


def type_into(tab, rows, heading, text):
    editor = begin_edit(tab, rows, heading)
    QTest.keyClicks(editor, text)
    if isinstance(editor, QLineEdit):
        QTest.keyClick(editor, Qt.Key.Key_Return)
    else:
        QTest.keyClick(editor, Qt.Key.Key_Escape)
    wait_until(lambda: not tab.table.indexWidget(tab.table.currentIndex()))


def question(window):
    def asked():
        return [each for each in window.findChildren(Question) if each.isVisible()]

    wait_until(asked)
    return asked()[0]
