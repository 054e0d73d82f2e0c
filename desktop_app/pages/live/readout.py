"""The baseline's progress and the latest score, in words."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_app.pages.live.session import Baseline, LiveSession
from desktop_app.state.model_choice import ModelChoice
from desktop_app.widgets.controls import Button, ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, column
from desktop_app.wording import NO_VALUE, score_text, score_words
from engine.live.baseline import LEAST_SPEECH_S, WANTED_SPEECH_S

WIDTH = 260


class Readout(QWidget):
    def __init__(self, begin: Callable[[], None], finish: Callable[[], None]) -> None:
        super().__init__()
        self.advice = Label(role="muted", wrap=True)
        self._bar = QProgressBar(textVisible=False, maximum=100)
        self._bar.setAccessibleName("Baseline speech collected")
        self.begin = Button("Record baseline", begin, keys="Ctrl+B")
        self.finish = Button("Use what there is", finish)
        self._title = ElidedLabel(role="heading")
        self.score = Label(NO_VALUE, "score")
        self.score.setAccessibleDescription("The latest score")
        self._meaning = Label(role="strong")
        self.reason = Label(role="muted", wrap=True)
        self._warning = Label(role="alert", wrap=True)
        baseline = Card(
            column(
                Label("Calm baseline", "heading"), self.advice, self._bar, self.begin, self.finish
            )
        )
        words = column(self.score, self._meaning, gap=0)
        score = Card(column(self._title, words, self.reason, self._warning, STRETCH))
        self.setLayout(column(baseline, score, grow=score))
        self.setFixedWidth(WIDTH)

    def refresh(self, session: LiveSession | None, models: ModelChoice, listening: bool) -> None:
        """`session` is the take under way, if there is one."""
        broken = bool(models.problem or (session and session.scoring_failed))
        self._show_baseline(session)
        self.begin.setEnabled(listening and not broken)

        target = models.model.card.target.name if models.model else ""
        self._title.setText(f"Score for {target}" if target else "Score")
        reading = session.current if session and not broken else None
        score = reading.score if reading else None
        self.score.setText(score_text(score))
        self._meaning.setText("No score" if score is None else score_words(score))
        if broken:
            reason = "The model is not working. Takes are still recorded."
        elif reading:
            reason = reading.reason or "Of the last few seconds of speech."
        else:
            reason = "Waiting for the model…" if session else "Nothing is being recorded."
        self.reason.setText(reason)
        warnings = [reading.warning] if reading else []
        if session and session.overflows:
            warnings.append(f"Gaps in the take: {session.overflows}. Close other programs.")
        self._warning.setText(" ".join(warnings).strip())

    def _show_baseline(self, session: LiveSession | None) -> None:
        state = session.baseline if session else Baseline.NONE
        collected = session.baseline_speech if session else 0
        advice = {
            Baseline.NONE: "Scores compare a person with their own calm voice. Ask them to talk "
            f"or read calmly for {WANTED_SPEECH_S:g} seconds.",
            Baseline.RECORDING: f"Keep talking calmly: {collected:.0f} of {WANTED_SPEECH_S:g} "
            "seconds of speech so far.",
            Baseline.READY: f"Ready, from {collected:.0f} seconds of speech. Record it again if "
            "the room or the microphone changes.",
        }
        self.advice.setText(advice[state])
        share = 1 if state is Baseline.READY else min(collected / WANTED_SPEECH_S, 1)
        self._bar.setValue(round(100 * share))
        self.begin.become("Record baseline" if state is Baseline.NONE else "Start baseline again")
        self.finish.setVisible(state is Baseline.RECORDING)
        self.finish.setEnabled(collected >= LEAST_SPEECH_S)
