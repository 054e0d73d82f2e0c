"""The latest score in words: its range, the voice against its baseline, and any reason to doubt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from desktop_app.capture.session import LiveSession
from desktop_app.state.model_choice import ModelChoice
from desktop_app.widgets.controls import ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, column, row
from desktop_app.wording import NO_VALUE, RAISED_FROM, score_text, score_words
from engine.audio.take_log import TakeLog
from engine.phrases import counted

if TYPE_CHECKING:
    from engine.evaluation.target import Target
    from engine.live.reading import Reading

SCORE_WIDTH = 270
MEASURES = {
    "Pitch": ("pitch_hz", "{:.0f} Hz"),
    "Loudness": ("loudness_db", "{:.0f} dB"),
    "Syllables": ("rate", "{:.1f} /s"),
}


class ScoreCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._title = ElidedLabel(role="heading")
        self.score = Label(NO_VALUE, "score")
        self.score.setAccessibleDescription("The latest score")
        self._meaning = Label(role="strong")
        self.range = Label(role="muted")
        self.range.setAccessibleDescription("The score's likely range")
        self.reason = Label(role="muted", wrap=True)
        self.warning = Label(role="alert", wrap=True)
        self.delivery = {name: (Label(), Label()) for name in MEASURES}
        """Each measure's value now, and its change from the baseline."""
        table = QGridLayout()
        table.setVerticalSpacing(2)
        table.setHorizontalSpacing(14)
        right = Qt.AlignmentFlag.AlignRight
        for place, heading in enumerate(("Now", "vs. baseline"), 1):
            table.addWidget(Label(heading, "muted"), 0, place, right)
        for line, (name, (now, change)) in enumerate(self.delivery.items(), 1):
            now.setAccessibleDescription(f"{name} now")
            change.setAccessibleDescription(f"{name} against the baseline")
            table.addWidget(Label(name, "muted"), line, 0)
            table.addWidget(now, line, 1, right)
            table.addWidget(change, line, 2, right)
        table.setColumnStretch(1, 1)
        words = column(STRETCH, self._meaning, self.range, STRETCH, gap=0)
        figure = row(self.score, words, grow=words)
        parts = column(self._title, figure, table, self.reason, self.warning, gap=6)
        parts.addStretch(100)
        self.fill(parts)

    def refresh(self, session: LiveSession | None, models: ModelChoice) -> None:
        """`session` is the take under way, if there is one."""
        broken = bool(models.problem or (session and session.scoring_failed))
        self._title.setText(_title(models.model.card.target) if models.model else "Score")
        reading = session.current if session and not broken else None
        self._show_score(reading)
        self._show_delivery(reading)
        if broken:
            reason = "The model is not working. Takes are still recorded."
        elif session and session.room_change:
            reason = session.room_change
        elif reading:
            reason = reading.reason or "Of the last few seconds of speech."
        else:
            reason = "Waiting for the model…" if session else "Nothing is being recorded."
        self.reason.setText(reason)
        warnings = (reading.warning if reading else "", losses(session.take.log) if session else "")
        self.warning.setText(" ".join(filter(None, warnings)))

    def _show_score(self, reading: Reading | None) -> None:
        score, low, high = (reading.score, reading.low, reading.high) if reading else (None,) * 3
        meaning, likely = "No score" if score is None else score_words(score), ""
        if low is not None and high is not None:
            likely = f"{score_text(low)} to {score_text(high)}"
            meaning += "?" if low < RAISED_FROM <= high else ""
        self.score.setText(score_text(score))
        self._meaning.setText(meaning)
        self.range.setText(likely)
        self.range.setVisible(bool(likely))

    def _show_delivery(self, reading: Reading | None) -> None:
        for name, (field, form) in MEASURES.items():
            now = getattr(reading.delivery, field) if reading else None
            usual = getattr(reading.usual, field) if reading else None
            change = NO_VALUE
            if now is not None and usual:
                decibels = field == "loudness_db"
                change = f"{now - usual:+z.0f} dB" if decibels else f"{now / usual - 1:+z.0%}"
            texts = (NO_VALUE if now is None else form.format(now), change)
            for label, text in zip(self.delivery[name], texts, strict=True):
                label.setText(text.replace("-", "−"))


def _title(target: Target) -> str:
    """By the positive class, unless that is a mere 1 or yes."""
    from engine.study.categories import answer

    positive = target.classes[1] if len(target.classes) == 2 else ""
    return f"Score for {positive if positive and not answer(positive) else target.name}"


def losses(log: TakeLog) -> str:
    if not log.gaps:
        return ""
    length = f", {log.lost_s:.2f} s in all" if log.lost_s else ""
    return f"Samples were lost: {counted(len(log.gaps), 'gap')}{length}. Close other programs."
