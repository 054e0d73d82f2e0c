"""The take's trace, score and markers, for the assistant alone."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from desktop_app.capture.marker_bar import MarkerBar
from desktop_app.capture.score_card import SCORE_WIDTH, ScoreCard, losses
from desktop_app.capture.session import LiveSession
from desktop_app.capture.source import Source
from desktop_app.capture.trace import FRAME_MS, TRACE_KEY, LiveTrace
from desktop_app.pages.protocol.displays import Displays
from desktop_app.pages.protocol.sitting import Sitting
from desktop_app.state.model_choice import ModelChoice
from desktop_app.widgets.controls import ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, column, row, scrolling
from desktop_app.widgets.legend import legend
from desktop_app.wording import clock

HIDDEN = "The trace and the score are hidden, since the participant may see this display."
KEY = [entry for entry in TRACE_KEY if "baseline_fill" not in entry]
"""The baseline is a take of its own, so it is never shaded here."""
NO_TAKE = "The trace appears here as they speak."


class Monitor(QWidget):
    def __init__(
        self, sitting: Sitting, models: ModelChoice, source: Source, displays: Displays
    ) -> None:
        super().__init__()
        self._sitting, self._models = sitting, models
        self._source, self._displays = source, displays
        self.session: LiveSession | None = None
        """The take under way, or the visit's last one."""
        self.trace, self.card = LiveTrace(), ScoreCard()
        self.markers = MarkerBar(self.mark)
        self.reveal = QCheckBox("Show the score")
        self.baseline, self._marked = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self._doubts, cover = Label(role="alert", wrap=True), Label(NO_TAKE, "muted")
        self._stage = QStackedWidget()
        self._stage.addWidget(Card(row(STRETCH, cover, STRETCH)))
        self._stage.addWidget(Card(column(legend(*KEY), self.trace, gap=0), margin=8))
        self._score = scrolling(column(self.card), "The score")
        self._score.setFixedWidth(SCORE_WIDTH)
        notes = column(self.baseline, self._marked, gap=0)
        body = row(self._stage, self._score, grow=self._stage)
        foot = row(self.markers, notes, self.reveal, grow=notes)
        self.setLayout(column(body, self._doubts, foot, grow=body))

        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._draw_frame)
        self._shared: bool | None = None
        displays.changed.connect(self._follow_displays)
        sitting.started.connect(self.markers.text.clear)
        sitting.ending.connect(self._keep_half_typed_marker)
        self.markers.text.textChanged.connect(self._offer_markers)
        sitting.began_take.connect(self._watch)
        sitting.ended_take.connect(self._frames.stop)
        for signal in (sitting.moved, sitting.progress.changed, models.changed, source.changed):
            signal.connect(self._refresh)
        models.replaced.connect(self._forget_trace)
        self.reveal.toggled.connect(self._refresh)
        self._follow_displays()
        self._refresh()

    def mark(self, text: str) -> None:
        if self._sitting.performance:
            self._sitting.performance.mark(text)
            self._refresh()

    def _keep_half_typed_marker(self) -> None:
        if text := self.markers.text.text().strip():
            self.mark(text)

    def _offer_markers(self) -> None:
        """Whoever is typing as a step ends keeps the field, or their keys would land elsewhere."""
        self.markers.setEnabled(bool(self._sitting.performance or self.markers.text.text()))

    def _follow_displays(self) -> None:
        if self._displays.shared != self._shared:
            self._shared = self._displays.shared
            self.reveal.setChecked(not self._shared)

    def _watch(self, session: LiveSession) -> None:
        self.session = session
        session.changed.connect(self._refresh)
        self._frames.start()

    def _forget_trace(self) -> None:
        if not (self.session and self.session.recording):
            self.session = None
            self._refresh()

    def _draw_frame(self) -> None:
        if self.session and self.trace.isVisible():
            self.trace.scroll_to_now(self.session)

    def _refresh(self) -> None:
        session, performance = self.session, self._sitting.performance
        revealed, microphone = self.reveal.isChecked(), self._source.microphone
        running = session if session and session.recording else None
        self._stage.setCurrentIndex(int(revealed and session is not None))
        for part in (self._stage, self._score):
            part.setVisible(revealed)
        self._doubts.setText(_doubts(running) if running and not revealed else "")
        self._doubts.setVisible(bool(self._doubts.text()))
        if session and revealed:
            self.trace.show_readings(session)
        self.card.refresh(running, self._models)
        self.baseline.setText(self._sitting.progress.baseline.describe(microphone))
        self._offer_markers()
        marked = [f"{clock(at)} {text}" for at, text in performance.markers] if performance else []
        self._marked.setText(f"Markers: {', '.join(marked)}" if marked else HIDDEN * (not revealed))
        self._marked.setVisible(bool(self._marked.text()))


def _doubts(session: LiveSession) -> str:
    """What the assistant must know even while the score is hidden."""
    warning = session.current.warning if session.current else ""
    return " ".join(filter(None, [session.room_change, warning, losses(session.take.log)]))
