"""The models and results that the study keeps."""

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QWidget

from desktop_app.pages.cohort.table_tab import tab_layout
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, ElidedLabel
from desktop_app.widgets.dialogs import ask_new_file
from desktop_app.widgets.layout import row
from desktop_app.widgets.text_table import TextTable
from engine.study.store.outputs import SUFFIXES, Output
from engine.workflows.models.sources import file_name

HEADINGS = ("Name", "Kind", "Made", "State", "Summary")
OUTDATED = {"model": "⚠ Outdated: train it again", "result": "⚠ Outdated: evaluate again"}


class OutputsTab(QWidget):
    def __init__(self, work: StudyWork, settings: Settings) -> None:
        super().__init__()
        self._work, self._settings = work, settings
        self._outputs: list[Output] = []
        self.table = TextTable("Models and results")
        self._advice = ElidedLabel(role="muted")
        self._save = Button("Save a copy…", self._save_current, "content-save-outline")
        tools = row(self._advice, self._save, grow=self._advice)
        self.setLayout(tab_layout(tools, self.table, grow=self.table))
        self.table.selectionModel().currentChanged.connect(self.enable_saving)

    def show_study(self) -> None:
        blind = bool(self._work.open_study.rater)
        outputs = [] if blind else self._work.snapshot.outputs
        if outputs != self._outputs:
            self._outputs = outputs
            self.table.show_rows(HEADINGS, [_row(each) for each in outputs])
            self.table.selectRow(0)
        if blind:
            self._advice.setText("These are hidden while a rater is labelling.")
        elif outputs:
            self._advice.setText("A model or result goes out of date when someone in it withdraws.")
        else:
            self._advice.setText("None yet. Evaluate the study, and its results are kept here.")
        self.enable_saving()

    def enable_saving(self) -> None:
        place = self.table.currentIndex().row()
        usable = 0 <= place < len(self._outputs) and not self._outputs[place].outdated
        self._save.setEnabled(usable and not self._work.job.running)

    def _save_current(self) -> None:
        output = self._outputs[self.table.currentIndex().row()]
        name = file_name(output.name, SUFFIXES[output.kind])
        if path := ask_new_file(self, self._settings, f"Save the {output.kind}", name):
            self._work.save(output, path)


def _row(output: Output) -> tuple[str, ...]:
    made = QDateTime.fromString(output.created, Qt.DateFormat.ISODate).toLocalTime()
    state = OUTDATED[output.kind] if output.outdated else "Current"
    kind = output.kind.capitalize()
    return output.name, kind, made.toString("yyyy-MM-dd HH:mm"), state, output.summary
