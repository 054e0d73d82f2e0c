"""Making a model pack, and adding one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_app.jobs.job import Job
from desktop_app.jobs.steps import Steps
from desktop_app.state.settings import Settings
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.dialogs import ask_file, ask_new_file
from desktop_app.widgets.layout import STRETCH, column, row, scrolling
from desktop_app.widgets.question import Question
from engine.errors import VoxlensError
from engine.files import discard_drafts
from engine.phrases import in_words
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.workflows.weights import WeightsEntry

PACK_SUFFIX = ".voxpack"
WORDS = "Choose what goes in it. Any that is not on this machine yet is downloaded first."


class PackButtons(QWidget):
    def __init__(self, settings: Settings, banner: Banner, steps: Steps) -> None:
        super().__init__()
        self._settings, self._banner, self._steps = settings, banner, steps
        self.entries: list[WeightsEntry] = []
        self._writing: Path | None = None
        self._tidying = Job(self)
        words = Label(
            "A model pack carries these to a machine with no network.", "muted", wrap=True
        )
        make = Button("Make a pack…", self._ask_what, "package-variant-closed")
        add = Button("Add a pack…", self._ask_which, "package-variant")
        self.setLayout(row(words, make, add, grow=words))
        steps.job.running_changed.connect(self.setDisabled)
        steps.job.cancelled.connect(self._tidy)

    def add(self, pack: Path) -> None:
        self._start("Opening the pack", partial(_unpack, pack), "Added {}.")

    def _ask_which(self) -> None:
        if path := ask_file(self, self._settings, "Choose a model pack", (PACK_SUFFIX,)):
            self.add(path)

    def _ask_what(self) -> None:
        ticks = {each.name: QCheckBox(_words(each)) for each in self.entries if each.can_pack}
        choices = scrolling(column(*ticks.values(), STRETCH, gap=2), "Models", tab_stop=False)
        choices.setFixedHeight(360)

        def make() -> None:
            if not (names := [name for name, tick in ticks.items() if tick.isChecked()]):
                raise VoxlensError("Tick at least one.")
            if out := ask_new_file(question, self._settings, "Save the pack", f"lab{PACK_SUFFIX}"):
                self._writing = out
                done = "The pack holds {}. On the other machine, choose “Add a pack…” here."
                self._start("Making the pack", partial(_pack, names, out), done)

        question = Question(self, "Make a model pack", WORDS, choices)
        question.submit_with("Save as…", make)
        if ticks:
            next(iter(ticks.values())).setFocus()

    def _start(self, stage: str, task: Callable[[Progress], object], done: str) -> None:
        def finish(entries: list[WeightsEntry]) -> None:
            held = in_words([f"{each.name} (licence: {each.licence})" for each in entries])
            self._banner.tell("good", done.format(held))

        self._steps.start(stage, task, finish)

    def _tidy(self) -> None:
        """The worker was killed, and left its draft of gigabytes."""
        if out := self._writing:
            self._writing = None
            self._tidying.start("", lambda _: discard_drafts(out))


def _words(entry: WeightsEntry) -> str:
    parts = [entry.size_text, entry.licence, entry.state if entry.needs else ""]
    return f"{entry.name}  ({', '.join(filter(None, parts))})".replace("&", "&&")


def _pack(names: list[str], out: Path, progress: Progress) -> list[WeightsEntry]:
    from engine.workflows.packs import pack_weights

    return pack_weights(names, out, progress)


def _unpack(pack: Path, progress: Progress) -> list[WeightsEntry]:
    from engine.workflows.packs import unpack_weights

    return unpack_weights(pack, progress=progress)
