"""The step on show, for the assistant: what to say, what to expect, and what to press."""

from PySide6.QtWidgets import QProgressBar, QSizePolicy

from desktop_app.pages.protocol.participant.rating_scale import RatingScale
from desktop_app.pages.protocol.sitting import Phase, Sitting
from desktop_app.pages.protocol.standing import name_of, standing_of
from desktop_app.widgets.controls import Button, ElidedLabel, Label, native_keys, set_style
from desktop_app.widgets.layout import STRETCH, Card, column, row, scrolling
from desktop_app.widgets.slot import Slot
from desktop_app.wording import clock

START_KEYS = "Ctrl+R"
HINT = f"{START_KEYS} starts and stops the step."
HINT_IN_TURNS = f"{HINT} The participant’s view then fills this display, and Esc brings you back."


class StepPane(Card):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(margin=12)
        self._sitting = sitting
        self.title, self.time = ElidedLabel(role="heading"), Label(role="heading")
        self.words, self.answer = Label(wrap=True), Label(role="strong", wrap=True)
        self.words.setIndent(0)
        self._safety, self._note = Label(role="alert", wrap=True), Label(role="muted", wrap=True)
        self._verdict = Label(role="strong", wrap=True)
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setAccessibleName("Progress of the step")
        self.start = Button("Start", sitting.start_or_stop, keys=START_KEYS)
        self._skip = Button("Skip", sitting.skip)
        self._ask = Button("Ask for the rating", sitting.ask_ratings)
        self._hint = ElidedLabel(role="muted")
        self._scale = Slot()
        self._scale.hide()
        texts = self._verdict, self._safety, self.words, self.answer, self._note
        self._body = body = scrolling(column(self._scale, *texts, STRETCH, gap=4), "About the step")
        body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        head = row(self.title, self.time, self._ask, self._skip, self.start, grow=self.title)
        self.setFocusProxy(body)
        self.fill(column(head, self._bar, body, self._hint, grow=body, gap=8))
        sitting.moved.connect(self.refresh)
        sitting.progress.changed.connect(self.refresh)
        sitting.ticked.connect(self._show_moment)
        self.refresh()

    def adapt(self, large: bool, in_turns: bool) -> None:
        set_style(self.words, "role", "aloud" if large else "")
        self._hint.setText(native_keys(HINT_IN_TURNS if in_turns else HINT))

    def mirror(self, theirs: RatingScale | None) -> None:
        """The same scale as the participant's, for an answer that is spoken or typed here."""
        self._scale.setVisible(theirs is not None)
        if theirs is None:
            self._scale.hold()
            self.setFocusProxy(self._body)
            return
        ours = RatingScale(theirs.scale, "Enter their answer")
        ours.picked.connect(theirs.show_value)
        theirs.picked.connect(ours.show_value)
        ours.given.connect(theirs.given)
        self._scale.hold(ours)
        ours.show()  # Now, or the focus would be lost as the other window comes forward.
        self.setFocusProxy(ours)

    def refresh(self) -> None:
        sitting, step = self._sitting, self._sitting.step
        ready, tried = sitting.phase is Phase.READY, sitting.progress.is_tried(step)
        self.title.setText(f"{sitting.visit.position(step)}. {name_of(step)}")
        if sitting.busy:
            self.start.become("Stop", "stop", "danger")
        elif tried:
            self.start.become("Retake" if step.recorded else "Repeat", "refresh", "primary")
        else:
            self.start.become("Start", "play", "primary")
        self.start.setEnabled(sitting.busy or sitting.may_start)
        self._skip.become("Skip the rating" if not ready else "Go on" if tried else "Skip")
        self._skip.setVisible(not sitting.busy)
        self._ask.setVisible(ready and tried and bool(step.ratings and step.seconds))
        self._hint.setVisible(ready and bool(step.seconds))
        standing = standing_of(sitting.progress, step)
        for label, text in (
            (
                self._verdict,
                " ".join([standing.words.rstrip("…") + ".", *standing.reasons]) * tried,
            ),
            (self._safety, step.safety),
            (self._note, step.note and f"For the assistant: {step.note}"),
        ):
            label.setText(text)
            label.setVisible(bool(text) and (ready or (label is self._safety and sitting.busy)))
        self._show_moment()

    def _show_moment(self) -> None:
        sitting, step = self._sitting, self._sitting.step
        prompt, rating = sitting.prompt, sitting.phase is Phase.RATING
        if sitting.performance:
            words = f"They see: {prompt.text}" if prompt else "Saving…"
        else:
            words = "Get ready…" if sitting.busy else step.instructions
        self.words.setText(words)
        self.words.setVisible(not rating)
        self.answer.setText(f"They should say: {prompt.answer}" if prompt else "")
        self.answer.setVisible(bool(prompt and prompt.answer))
        seconds = sitting.performance.seconds if sitting.performance else step.seconds * rating
        self.time.setText(f"{clock(seconds)} / {clock(step.seconds)}" if step.seconds else "")
        self._bar.setValue(round(1000 * seconds / step.seconds) if step.seconds else 0)
