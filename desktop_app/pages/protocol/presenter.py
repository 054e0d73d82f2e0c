"""Keeping the participant's window in step with the visit."""

from PySide6.QtCore import QObject, Signal

from desktop_app.pages.protocol.participant.window import ParticipantWindow
from desktop_app.pages.protocol.sitting import Phase, Sitting
from engine.protocols.step import Kind


class Presenter(QObject):
    scale_changed = Signal(object)
    """The participant's RatingScale, or None."""

    def __init__(self, sitting: Sitting, view: ParticipantWindow) -> None:
        super().__init__(sitting)
        self._sitting, self._view, self._protocol = sitting, view, sitting.visit.protocol
        sitting.moved.connect(self._show_phase)
        sitting.ticked.connect(self._show_prompt)
        self._show_phase()

    def _show_phase(self) -> None:
        sitting, step, texts = self._sitting, self._sitting.step, self._protocol.texts
        scale = None
        match sitting.phase:
            case Phase.READY:
                self._view.show_words(step.instructions, step.title, step.safety)
            case Phase.LEAD_IN:
                self._view.show_words("", texts.get_ready)
            case Phase.RUNNING:
                self._show_prompt()
            case Phase.RATING:
                how = step.instructions if step.kind is Kind.RATING else ""
                asked = self._protocol.scales[sitting.questions[0]]
                scale = self._view.show_scale(asked, texts.confirm, how)
                scale.given.connect(sitting.rate)
            case Phase.SUMMARY:
                over = sitting.progress.step_after(None) is None
                self._view.show_words(texts.finished if over else texts.waiting)
        self.scale_changed.emit(scale)

    def _show_prompt(self) -> None:
        sitting, view = self._sitting, self._view
        if not sitting.performance:
            return
        seconds, paced = sitting.performance.seconds, bool(sitting.step.pace)
        # The first sample is the first prompt's onset, and may come a moment after the start.
        if seconds and (prompt := sitting.prompt):
            view.stage.show_prompt(prompt, seconds, paced, self._protocol.stroop.background)
            view.show_stage()
        elif seconds and view.currentWidget() is view.stage:
            view.show_words(self._protocol.texts.waiting)
