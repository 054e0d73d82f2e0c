"""Before the participant leaves: whether each step is usable, and why not."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from desktop_app.pages.protocol.playback import Playback
from desktop_app.pages.protocol.sitting import Phase, Sitting
from desktop_app.pages.protocol.standing import name_of, standing_of
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Choice, IconLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, column, order_tabbing, panel, row, scrolling
from desktop_app.widgets.question import Question
from desktop_app.widgets.slot import Slot
from engine.phrases import counted
from engine.workflows.protocol.summary import Status, StepSummary

NAME_WIDTH, STATE_WIDTH, BUTTON_WIDTH = 190, 150, 92
ONWARD = "Next participant", "account-arrow-right"


class Summary(QWidget):
    def __init__(self, sitting: Sitting, leave: Callable[[], None]) -> None:
        super().__init__()
        self._sitting, self._progress, self._leave = sitting, sitting.progress, leave
        self.verdict = Banner(dismissible=False)
        self._rows = Slot()
        self._shown: object = None
        area = scrolling(column(self._rows, STRETCH), "Each step", tab_stop=False)
        self.playback = Playback(self)
        self.playback.failed.connect(sitting.failed)
        steps = Card(column(area), margin=10)
        back = Button("Back to the steps", self._go_back, "arrow-left")
        self._likeliest = self._onward = onward = Button(ONWARD[0], self._confirm)
        self.setLayout(column(self.verdict, steps, row(back, STRETCH, onward), grow=steps))
        sitting.moved.connect(self._refresh)
        sitting.progress.changed.connect(self._refresh)
        self._refresh()

    def take_keys(self) -> None:
        """To the first step that is still wanted, or else to the next participant."""
        self._likeliest.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.playback.stop()

    def _refresh(self) -> None:
        summary, checking = self._progress.summary, self._progress.being_checked
        # Rebuilding would take the focus from whoever is using a row.
        state = (summary, checking)
        if self._sitting.phase is not Phase.SUMMARY or state == self._shown:
            return
        self._shown = state
        if checking:
            words = f"Still being checked: {counted(len(checking), 'take')}."
            self.verdict.tell("info", words, heading="Ask the participant to wait a moment")
        elif summary.complete and any(each.reasons for each in summary.steps):
            heading = "The participant can leave, unless a caution calls for a retake"
            self.verdict.tell("info", summary.headline, heading=heading)
        elif summary.complete:
            self.verdict.tell("good", summary.headline, heading="The participant can leave")
        else:
            self.verdict.tell("warning", summary.headline, heading="Before the participant leaves")
        self.playback.stop()
        self._likeliest = self._onward
        self._rows.hold(panel(column(*map(self._row, summary.steps), gap=6)))
        self._onward.become(*ONWARD, "primary" if self._likeliest is self._onward else "")
        order_tabbing(self)
        if self.isVisible():
            self.take_keys()

    def _row(self, summary: StepSummary) -> QBoxLayout:
        step, standing = summary.step, standing_of(self._progress, summary.step)
        name = Label(f"{summary.position}. {name_of(step)}", "strong", wrap=True)
        state = Label(standing.words)
        rated = [f"Rated {scale}: {value}." for scale, value in summary.ratings.items()]
        why = Label(" ".join([*standing.reasons, *rated]), "muted", wrap=True)
        verb = "Go to" if not summary.attempts else "Retake" if step.recorded else "Repeat"
        again = Button(verb, partial(self._sitting.go_to, step))
        wanted = summary.status in (Status.UNUSABLE, Status.NOT_DONE)
        if wanted and self._likeliest is self._onward and step not in self._progress.being_checked:
            self._likeliest = again
            again.become(verb, role="primary")
        again.setAccessibleName(f"{verb} {step.name}")
        for part, width in ((name, NAME_WIDTH), (state, STATE_WIDTH), (again, BUTTON_WIDTH)):
            part.setFixedWidth(width)
        several = len(summary.attempts) > 1 or (summary.attempts and not summary.counting)
        takes = [self._takes(summary)] if several else []
        icon = IconLabel(18, standing.icon, standing.colour)
        take = summary.counting and self._progress.file_of(summary.counting)
        listen = [self.playback.button(step.name, take)] if take else []
        for button in listen:
            button.setFixedWidth(BUTTON_WIDTH)
        return row(icon, name, state, why, *takes, *listen, again, grow=why)

    def _takes(self, summary: StepSummary) -> Choice:
        attempts = summary.attempts
        choice = Choice(f"The take that counts for {summary.step.name}", "Choose a take")
        names = [f"Take {each.number}{'' if each.usable else ', not usable'}" for each in attempts]
        choice.offer(names, names[attempts.index(summary.counting)] if summary.counting else None)
        choice.setFixedWidth(STATE_WIDTH + 20)
        choice.activated.connect(lambda place: self._progress.choose(attempts[place]))
        return choice

    def _go_back(self) -> None:
        self._sitting.go_to(self._progress.step_after(None) or self._sitting.step)

    def _confirm(self) -> None:
        if self._progress.summary.complete and not self._progress.being_checked:
            self._leave()
            return
        words = f"{self.verdict.message}\n\nEverything is kept, and the visit can be continued."
        question = Question(self.window(), "End this visit as it is?", words)
        question.ask("End the visit", self._leave)
