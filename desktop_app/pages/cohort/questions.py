"""What the page asks before it adds or removes a column, or exports."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_app.pages.cohort.work import StudyWork
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.controls import Choice, text_field
from desktop_app.widgets.fields import Fields
from desktop_app.widgets.question import Question
from engine.errors import VoxlensError
from engine.phrases import counted
from engine.study.store.people import Scope

ANNOTATION_FORMATS = {"ELAN": "eaf", "Praat TextGrid": "textgrid", "None": None}


def ask_new_column(parent: QWidget, open_study: OpenStudy, likely: Scope) -> None:
    name, scope = text_field("Name"), Choice("One value for each")
    scope.offer(list(Scope), likely)
    words = "A participant’s value, such as age, shows on all of their recordings."

    def add() -> None:
        assert open_study.study
        people = open_study.study.people
        known = people.columns()
        if people.add_column(name.text(), Scope(scope.currentText())) in known:
            raise VoxlensError(f"There is a column called “{name.text()}” already.")
        open_study.cohort_changed.emit()

    Question(parent, "Add a column", words, Fields(name, scope)).submit_with("Add", add)


def ask_column_to_remove(parent: QWidget, work: StudyWork) -> None:
    assert work.open_study.study
    if not (columns := work.open_study.study.people.columns()):
        Question(parent, "Remove a column", "The study has no columns of your own.").open()
        return
    name = Choice("Column")
    name.addItems([column.name for column in columns])
    words = "Its values are erased from the study. That cannot be undone."
    Question(parent, "Remove a column", words, Fields(name)).ask(
        "Remove", lambda: work.remove_column(columns[name.currentIndex()]), "danger"
    )


def ask_to_remove_interviewer(parent: QWidget, work: StudyWork, shown: list[int]) -> None:
    """`shown` are the recordings that fit the filter."""
    everything = len(work.snapshot.recordings)
    scopes: dict[str, list[int] | None] = {f"All {counted(everything, 'recording')}": None}
    if 0 < len(shown) < everything:
        scopes = {f"The {len(shown):,} that fit the filter": shown} | scopes
    scope = Choice("From")
    scope.addItems(list(scopes))
    words = (
        "Voxlens divides each recording between two voices, and takes the one that is also in "
        "other participants’ recordings for the interviewer. From then on only the participant’s "
        "turns are analysed.\n\nNo audio is changed, and you can check and correct each recording "
        "next. Those that you marked or corrected before stay as they are. Undo does not take this "
        "back, but “Keep all” does."
    )
    Question(parent, "Remove the interviewer", words, Fields(scope)).submit_with(
        "Remove the interviewer", lambda: work.remove_interviewer(scopes[scope.currentText()])
    )


def ask_what_to_export(parent: QWidget, then: Callable[[str | None, bool], None]) -> None:
    """`then` takes the annotation files' format, and whether to copy the audio."""
    annotations, audio = Choice("Annotation files"), QCheckBox("Copy the audio too")
    annotations.addItems(list(ANNOTATION_FORMATS))
    words = (
        "Tables of participants, recordings and segments go into a new folder, as CSV files. "
        "A later withdrawal does not reach it."
    )
    Question(parent, "Export the study", words, Fields(annotations, audio)).ask(
        "Choose where…",
        lambda: then(ANNOTATION_FORMATS[annotations.currentText()], audio.isChecked()),
    )
