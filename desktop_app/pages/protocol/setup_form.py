"""Who is next, and with which protocol."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit

from desktop_app.jobs.job import Job
from desktop_app.pages.protocol import tasks
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button, Choice, Label, text_field
from desktop_app.widgets.dialogs import ask_file, ask_new_file
from desktop_app.widgets.fields import Fields
from desktop_app.widgets.layout import STRETCH, Card, column, row
from engine.errors import VoxlensError
from engine.phrases import counted
from engine.text import folded

if TYPE_CHECKING:
    from engine.protocols.protocol import Protocol
    from engine.workflows.protocol.visit import Visit

WIDTH = 400
LONGEST_NAME = 100
DEFAULT_PROTOCOL = "standard"
EXAMPLE = "Its consent text is an example: put your lab’s own in a copy."
TURNS = (
    "The participant’s view will fill this display, for consent and during each step. Esc brings "
    "you back at any time."
)


class Appointment(NamedTuple):
    protocol: Protocol
    participant: str
    visit: str
    assistant: str


class SetupForm(Card):
    arranged = Signal(object)
    continued = Signal(object)
    failed = Signal(object)
    copied = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._settings = workspace.settings
        self._overview = tasks.Overview([], [], [])
        self._protocol: Protocol | None = None
        self.participant = _field("Participant", "A code, such as P01, never a name")
        self.visit = _field("Visit", "Needed only if they come again")
        self.assistant = _field("Your name", "Kept with the consent")
        self.assistant.setText(self._settings.get("assistant"))
        self._known = QStringListModel(self)
        completer = QCompleter(self._known, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.participant.setCompleter(completer)
        self.choice = Choice("Protocol")
        self.standing, self.about = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self._differs, self.turns = Label(role="alert", wrap=True), Label(TURNS, "muted", wrap=True)
        self._begin = Button("Ask for consent", self._submit)
        files = row(
            Button("Use a file…", self._choose_file),
            Button("Save a copy to adapt…", self._save_copy),
            STRETCH,
        )
        what = Label("Protocol", "heading"), self.choice, self.about, self._differs, files
        fields = Fields(self.participant, self.visit, self.assistant)
        who = Label("Next participant", "heading"), fields, self.standing, self._begin, self.turns
        self.fill(column(column(*what), column(*who), STRETCH, gap=22))
        self.setFixedWidth(WIDTH)
        self._loading = Job(self)
        self._loading.succeeded.connect(self._adopt)
        self._loading.failed.connect(self.failed)
        self._loading.running_changed.connect(self._refresh)
        self.choice.activated.connect(lambda: self.use(self.choice.currentData()))
        for field in (self.participant, self.visit, self.assistant):
            field.textChanged.connect(self._refresh)
            field.returnPressed.connect(self._go_on)
        self._refresh()

    def show_overview(self, overview: tasks.Overview) -> None:
        self._overview = overview
        self._known.setStringList(overview.participants)
        self._offer_protocols()
        self._refresh()

    def clear(self) -> None:
        self.participant.clear()
        self.visit.clear()

    def use(self, source: str) -> None:
        """A shipped protocol's name, or a file."""
        self._settings.set("protocol", source)
        self._offer_protocols()
        self.reload()

    def reload(self) -> None:
        """A lab's own file may have been edited since it was read."""
        self._protocol = None
        self._loading.start("Reading the protocol", partial(tasks.read_protocol, self._source))

    @property
    def _source(self) -> str:
        return self._settings.get("protocol", DEFAULT_PROTOCOL)

    @property
    def _their_visits(self) -> list[Visit]:
        name = folded(self.participant.text())
        return [each for each, _ in self._overview.visits if folded(each.run.participant) == name]

    @property
    def _begun(self) -> Visit | None:
        name = folded(self.visit.text())
        return next((each for each in self._their_visits if folded(each.run.visit) == name), None)

    def _offer_protocols(self) -> None:
        self.choice.clear()
        for source in dict.fromkeys([*self._overview.shipped, self._source]):
            self.choice.addItem(Path(source).name, source)
        self.choice.setCurrentIndex(self.choice.findData(self._source))

    def _adopt(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._refresh()

    def _refresh(self) -> None:
        name, begun, protocol = folded(self.participant.text()), self._begun, self._protocol
        if begun:
            words = "They have begun this visit. Continue it, or give a new visit its own name."
        elif name in map(folded, self._overview.participants):
            earlier = counted(len(self._their_visits), "earlier visit")
            words = f"A returning participant, with {earlier} here."
        else:
            words = "A new participant." if name else "Enter their code."
        last = self._overview.visits[0][0].run if self._overview.visits else None
        if last and not name:
            words += f" The last was {last.participant}."
        differs = bool(last and protocol and last.protocol != protocol.name)
        self._differs.setText(f"The last visit here followed “{last.protocol}”." if last else "")
        self._differs.setVisible(differs)
        ready = bool(name and protocol and folded(self.assistant.text()))
        lacks_name = name and not begun and not folded(self.assistant.text())
        self.standing.setText(words + (" Enter your own name too." if lacks_name else ""))
        self._begin.become("Continue the visit" if begun else "Ask for consent", role="primary")
        self._begin.setEnabled(ready or bool(begun))
        if protocol:
            minutes = counted(max(1, round(protocol.seconds / 60)), "minute")
            length = f"{counted(len(protocol.steps), 'step')}, about {minutes} without pauses."
            example = EXAMPLE if self._source in self._overview.shipped else ""
            self.about.setText(f"{protocol.description} {length} {example}".strip())
        else:
            self.about.setText("Reading…" if self._loading.running else "Choose a protocol.")

    def _go_on(self) -> None:
        """Enter leads to whatever is still lacking."""
        lacking = [each for each in (self.participant, self.assistant) if not folded(each.text())]
        if self._begin.isEnabled():
            self._submit()
        else:
            (lacking[0] if lacking else self.choice).setFocus()

    def _submit(self) -> None:
        if begun := self._begun:
            self.continued.emit(begun)
        elif self._protocol:
            self._settings.set("assistant", self.assistant.text())
            texts = (each.text().strip() for each in (self.participant, self.visit, self.assistant))
            self.arranged.emit(Appointment(self._protocol, *texts))

    def _choose_file(self) -> None:
        if path := ask_file(self, self._settings, "Choose a protocol", (".toml",)):
            self.use(str(path))

    def _save_copy(self) -> None:
        from engine.protocols.loading import copy_protocol

        if path := ask_new_file(self, self._settings, "Save a copy", "our protocol.toml"):
            try:
                copy_protocol(self._source, path)
            except VoxlensError as error:
                self.failed.emit(error)
            else:
                self.copied.emit(path)


def _field(name: str, hint: str) -> QLineEdit:
    field = text_field(name, placeholder=hint)
    field.setMaxLength(LONGEST_NAME)
    return field
