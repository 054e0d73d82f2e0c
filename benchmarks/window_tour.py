"""What a user does in the window. Each part yields an action's name, and then does it.

The window comes to rest at every yield. An empty name goes on with the same action.
"""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QTabWidget, QWidget

from desktop_app.capture.session import Baseline
from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.models.page import ModelsPage
from desktop_app.pages.plan.page import PlanPage
from desktop_app.pages.raters.page import RatersPage
from desktop_app.theme.appearance import appearance
from desktop_app.window import PAGES, Window
from tests.desktop_app.editor.annotator import Annotator
from tests.desktop_app.protocol.assistant import Assistant, write_protocol
from tests.desktop_app.sound_server import SoundServer
from tests.desktop_app.user import choose, drop, is_busy, press, wait_until

Actions = Iterator[str]
PARTS = ("pages", "study", "importing", "editor", "raters", "evaluate", "compare", "map")
PARTS += ("audit", "models", "plan", "live", "protocol", "theme")


def answer_dialog(path: Path) -> None:
    QFileDialog.getOpenFileName = lambda *_: (str(path), "")
    QFileDialog.getExistingDirectory = lambda *_: str(path)
    QFileDialog.exec = lambda _: 1
    QFileDialog.selectedFiles = lambda _: [str(path)]


class Tour:
    def __init__(self, window: Window, sound: SoundServer, inputs: Path, scratch: Path) -> None:
        self.window, self.sound, self.inputs, self.scratch = window, sound, inputs, scratch

    def pages(self) -> Actions:
        for kind in PAGES:
            yield f"First visit to {kind.title}"
            self.window.go_to(kind)

    def study(self) -> Actions:
        yield "Open a study"
        self.window.studies.open(self.inputs / "listed")
        page = self.window.go_to(CohortPage)
        yield from self._tabs("Study", page)
        tab = page.views.recordings
        yield "Filter the recordings"
        page.views.tabs.setCurrentWidget(tab)
        tab.filter.setText("sex=female")
        yield "Sort them"
        tab.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
        yield "Select them all"
        tab.table.selectAll()
        for kind in PAGES:
            yield f"Visit {kind.title} with that study"
            self.window.go_to(kind)
        yield "Close the study"
        self.window.studies.close()

    def importing(self) -> Actions:
        yield "Preview an import"
        page = self.window.go_to(CohortPage)
        drop(self.window, self.inputs / "cohort" / "cohort.csv")
        yield "Import, with the quality check"
        answer_dialog(self.scratch / "imported")
        press(page.importing, "Create a study and import…")
        wait_until(lambda: page.work.snapshot.recordings)
        yield "Close the imported study"
        self.window.studies.close()

    def editor(self) -> Actions:
        yield "Open a long recording on its own"
        user = Annotator(self.window)
        user.open_file(self.inputs / "long.wav")
        yield "Open it in a study, with its tiers"
        self.window.studies.open(self.inputs / "rated")
        yield ""
        self.window.go_to(type(user.page)).show_recording(1)
        yield "Show all of it"
        user.view.show_all()
        for _ in range(8):
            yield "Zoom in"
            user.editor.transport.zoom(1)
        yield "Jump to its end"
        user.view.show(user.view.duration, 10)
        yield "Delete a segment"
        user.editor.sheet.choose(user.editor.sheet.tracks[-1].segments[-1])
        user.editor.segments.delete()
        yield "Undo"
        user.open_study.history.undo()
        yield from self._tabs("Editor", user.editor)
        yield "Go to another recording"
        user.page.show_recording(2)
        for verb in ("Find speaker turns", "Find speech"):
            yield verb
            user.command(verb)
            yield ""
            user.confirm(verb)
        yield "Go to another recording"
        user.page.show_recording(1)
        yield "Export annotations"
        answer_dialog(self.scratch / "exported.TextGrid")
        user.editor.exchange.ask_export(".TextGrid")
        yield "Import annotations"
        drop(self.window, self.inputs / "ratings.TextGrid")

    def raters(self) -> Actions:
        yield "Compare the raters"
        self.window.studies.open(self.inputs / "rated")
        page = self.window.go_to(RatersPage)
        wait_until(lambda: page.results and page.results.desk.current)
        yield from self._tabs("Raters", page)
        yield "Settle what they agree on"
        press(page, "Settle agreed")

    def evaluate(self) -> Actions:
        yield "Open a table"
        page = self.window.go_to(EvaluatePage)
        drop(self.window, self.inputs / "cohort" / "cohort.csv")
        yield "Evaluate"
        press(page.form, "Evaluate")
        yield from self._tabs("Result", page)
        yield "Export the PDF"
        answer_dialog(self.scratch / "report.pdf")
        choose(page.report.menu, "PDF")

    def compare(self) -> Actions:
        """After `evaluate`, as is `map`."""
        page = self.window.go_to(EvaluatePage)
        yield "List the recipes"
        press(page, "Choose recipes")
        yield "Compare two recipes"
        press(page.form.ways.recipe.picker, "Done")
        page.form.ways.recipe.choose(["default", self.inputs / "svm.toml"])
        yield ""
        press(page.form, "Compare")
        yield "Open one of them"
        press(page, "Open its results")

    def map(self) -> Actions:
        page = self.window.go_to(EvaluatePage)
        page.pane.go_to("Map")
        yield "Draw the map"
        press(page, "Draw the map")

    def audit(self) -> Actions:
        yield "Open a table of people"
        page = self.window.go_to(EvaluatePage)
        drop(self.window, self.inputs / "people.csv")
        yield "Audit"
        page.form.target.setCurrentText("ill")
        page.form.confounds.rows["site"].box.setChecked(True)
        press(page.form, "Audit")
        yield from self._tabs("Audit", page)

    def models(self) -> Actions:
        yield "Visit Models"
        yield from self._tabs("Models", self.window.go_to(ModelsPage))

    def plan(self) -> Actions:
        yield "Open a plan"
        page = self.window.go_to(PlanPage)
        drop(self.window, self.inputs / "groups.csv")
        wait_until(lambda: page.desk and page.desk.forecast)
        yield from self._tabs("Plan", page)

    def live(self) -> Actions:
        yield "Listen, and load the model"
        page = self.window.go_to(LivePage)
        wait_until(lambda: page.source.listening and self.window.workspace.models.ready)
        player = self.sound.play(self.inputs / "take.wav")
        yield "Record a baseline"
        press(page, "Record baseline")
        wait_until(lambda: page.session.baseline is Baseline.READY)
        yield "Record with a live score"
        wait_until(lambda: sum(each.score is not None for each in page.session.readings) > 8)
        yield "Stop the take"
        page.record.click()
        player.kill()

    def protocol(self) -> Actions:
        assistant = Assistant(self.window, self.sound, self.scratch, answer_dialog)
        yield "Open a study for a protocol"
        answer_dialog(assistant.folder)
        self.window.studies.create(None)
        yield "Choose a protocol"
        self.window.go_to(type(assistant.page))
        answer_dialog(write_protocol(self.scratch / "brief.toml", "calm", "mood"))
        press(assistant.page, "Use a file…")
        yield "Ask for consent"
        assistant.receive("P01")
        yield "Begin the visit"
        press(assistant.page, "They agree")
        yield "Record and file a step"
        player = self.sound.play(self.inputs / "take.wav")
        assistant.start()
        wait_until(lambda: not assistant.sitting.busy)
        assistant.wait_for_filing()
        player.kill()

    def theme(self) -> Actions:
        for name in ("Dark", "Light"):
            yield "Change the appearance"
            appearance().choose(name)
            wait_until(lambda: not is_busy(appearance()))

    def _tabs(self, name: str, parent: QWidget) -> Actions:
        yield ""
        for tabs in [each for each in parent.findChildren(QTabWidget) if each.isVisible()]:
            for place in reversed(range(tabs.count())):
                yield f"{name}: {tabs.tabText(place).partition(' (')[0].replace('&', '')}"
                tabs.setCurrentIndex(place)
