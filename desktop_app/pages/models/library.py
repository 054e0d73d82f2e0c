"""Importing, exporting and removing models."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from desktop_app.jobs import model_tasks
from desktop_app.jobs.job import Job
from desktop_app.jobs.steps import Steps
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.dialogs import ask_new_file
from desktop_app.widgets.question import Question
from engine.errors import VoxlensError
from engine.phrases import in_words
from engine.workflows.models.sources import MODEL_SUFFIX, ListedModel, file_name


class Library(QObject):
    imported = Signal(object)
    """The path of the library's copy."""

    def __init__(self, page: QWidget, workspace: Workspace, banner: Banner) -> None:
        super().__init__(page)
        self._page, self._banner = page, banner
        self._settings, self._models = workspace.settings, workspace.models
        self._steps = Steps(Job(self))
        self._steps.started.connect(banner.hide)
        self._steps.job.failed.connect(banner.show_error)
        page.setAcceptDrops(True)
        page.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Several models can be dropped at once. Anything else is left to the window."""
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        if not paths or any(path.suffix.lower() != MODEL_SUFFIX for path in paths):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self.bring_in(*paths)
        return True

    def bring_in(self, *paths: Path) -> None:
        self._steps.start("Importing", partial(model_tasks.import_models, paths), self._brought_in)

    def export(self, model: ListedModel) -> None:
        title, suggestion = "Export the model", file_name(model.name)
        if path := ask_new_file(self._page, self._settings, title, suggestion):
            task = partial(model_tasks.export_model, model.source, path)
            self._steps.start("Exporting", task, self._exported)

    def remove(self, model: ListedModel) -> None:
        assert isinstance(model.source, Path)
        task = partial(model_tasks.remove_model, model.source)
        in_use = " The Live page goes back to the starter." * (model.source == self._models.source)
        Question(
            self._page,
            f"Remove {model.name} from your library?",
            f"The library’s copy is deleted. The file that you imported is not touched.{in_use}",
        ).ask(
            "Remove",
            partial(self._steps.start, "Removing", task, lambda _: self._removed(model)),
            "danger",
        )

    def _brought_in(self, outcome: tuple[list[Path], list[VoxlensError]]) -> None:
        copies, faults = outcome
        lines = [str(fault) for fault in faults]
        if copies:
            lines.append(f"Your library now has {in_words([copy.stem for copy in copies])}.")
            self.imported.emit(copies[-1])
            self._models.look_for_models()
        self._banner.tell("error" if faults else "good", "\n".join(lines))

    def _exported(self, path: Path) -> None:
        self._banner.tell("good", f"Saved {path}. It holds the card, and names no participant.")

    def _removed(self, model: ListedModel) -> None:
        if model.source == self._models.source:
            self._models.choose(None)
        self._models.look_for_models()
        self._banner.tell("good", f"{model.name} is no longer in your library.")
