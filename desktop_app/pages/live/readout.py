"""The baseline's progress, above the latest score."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_app.capture.score_card import SCORE_WIDTH, ScoreCard
from desktop_app.capture.session import Baseline, LiveSession
from desktop_app.state.model_choice import ModelChoice
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import Card, column
from engine.live.baseline import LEAST_SPEECH_S, WANTED_SPEECH_S


class Readout(QWidget):
    def __init__(self, begin: Callable[[], None], finish: Callable[[], None]) -> None:
        super().__init__()
        self.advice = Label(role="muted", wrap=True)
        self._bar = QProgressBar(textVisible=False, maximum=100)
        self._bar.setAccessibleName("Baseline speech collected")
        self.begin = Button("Record baseline", begin, keys="Ctrl+B")
        self.finish = Button("Use what there is", finish)
        self.card = ScoreCard()
        parts = (Label("Calm baseline", "heading"), self.advice, self._bar, self.begin, self.finish)
        self.setLayout(column(Card(column(*parts, gap=8)), self.card, grow=self.card))
        self.setFixedWidth(SCORE_WIDTH)
        self._offer = ("", "")

    def refresh(self, session: LiveSession | None, models: ModelChoice, listening: bool) -> None:
        """`session` is the take under way, if there is one."""
        self.card.refresh(session, models)
        self._show_baseline(session)
        broken = bool(models.problem or (session and session.scoring_failed))
        self.begin.setEnabled(listening and not broken)

    def _show_baseline(self, session: LiveSession | None) -> None:
        state = session.baseline if session else Baseline.NONE
        collected = session.baseline_speech if session else 0
        advice = {
            Baseline.NONE: "Scores compare a person with their own calm voice. Ask them to talk "
            f"or read calmly for {WANTED_SPEECH_S:g} seconds.",
            Baseline.RECORDING: f"Keep talking calmly: {collected:.0f} of {WANTED_SPEECH_S:g} "
            "seconds of speech so far.",
            Baseline.READY: f"Ready, from {collected:.0f} seconds of speech.",
        }
        self.advice.setText(advice[state])
        share = 1 if state is Baseline.READY else min(collected / WANTED_SPEECH_S, 1)
        self._bar.setValue(round(100 * share))
        offer = ("Record baseline" if state is Baseline.NONE else "Start baseline again", "")
        if session and state is Baseline.READY and session.room_change:
            offer = ("Record a new baseline", "primary")
        if offer != self._offer:
            self._offer = offer
            self.begin.become(offer[0], role=offer[1])
        self.finish.setVisible(state is Baseline.RECORDING)
        self.finish.setEnabled(collected >= LEAST_SPEECH_S)
