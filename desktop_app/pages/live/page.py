"""The Live page."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget

from desktop_app.capture.marker_bar import MarkerBar
from desktop_app.capture.score_card import losses
from desktop_app.capture.session import LiveSession
from desktop_app.capture.source import Source
from desktop_app.capture.trace import FRAME_MS, TRACE_KEY, LiveTrace
from desktop_app.pages.live.check import MicrophoneCheck
from desktop_app.pages.live.folder_bar import FolderBar
from desktop_app.pages.live.readout import Readout
from desktop_app.pages.page import Page
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Remedies
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.layout import Card, Part, column, focus_first, row
from desktop_app.widgets.legend import legend
from desktop_app.widgets.model_panel import ModelPanel
from desktop_app.wording import clock
from engine.errors import VoxlensError

START = ("Start recording", "record-circle-outline", "primary")
STOP = ("Stop and save", "stop", "danger")
LEAST_CLIPPED_S = 0.1


class LivePage(Page):
    title = "Live"
    icon = "microphone-outline"
    purpose = "Record a take, and follow its score as the person speaks"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.session: LiveSession | None = None
        """The take under way, or the last one."""
        self._take_problem: Exception | None = None
        self._clock = Label(role="figure")
        self.record = Button(START[0], self._toggle_take, *START[1:], keys="Ctrl+R")
        self.source = Source(workspace.settings)
        self.trace = LiveTrace()
        self.readout = Readout(self._begin_baseline, self._finish_baseline)
        self.model_panel = ModelPanel(workspace)
        self._stage = QStackedWidget()
        self._stage.addWidget(
            EmptyState(
                "waveform",
                "No take yet",
                "Ask the person to say something, and check the level above. Then press Record "
                "baseline, which also starts the take. Everything is saved as it is spoken.",
            )
        )
        self._stage.addWidget(Card(column(legend(*TRACE_KEY), self.trace, gap=0), margin=10))
        self._folder = FolderBar(workspace.settings)
        self.markers = MarkerBar(self._mark)
        self._check = MicrophoneCheck(self.banner, self)
        self._check_button = Button("Check microphone", self._check_microphone)
        body = row(self._stage, self.readout, grow=self._stage)
        actions: list[Part] = [self.markers, self._check_button, self._clock, self.record]
        self.arrange(actions, self.source, body, self.model_panel, self._folder, grow=body)

        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._draw_frame)
        self.source.changed.connect(self._refresh)
        self.source.changed.connect(self._check.cancel)
        self.source.failed.connect(self._show_device_error)
        self.source.search.running_changed.connect(self._clear_device_error)
        workspace.models.changed.connect(self._refresh)
        workspace.models.replaced.connect(self._clear_stage)
        self._device_message = ""
        self._refresh()

    @property
    def recording(self) -> bool:
        return self.session is not None and self.session.recording

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.models.prepare()
        if self.source.microphone is None:
            self.source.look()

    def hideEvent(self, event: QHideEvent) -> None:
        if not self.recording:
            self.source.release()

    def take_keys(self) -> None:
        """Never the button that stops a take, which a stray Space would press."""
        if self.recording:
            self.markers.text.setFocus()
        else:
            focus_first(self._check_button, otherwise=self)

    def shut_down(self) -> None:
        self.source.release(wait=True)
        if self.session:
            self.session.stop_scoring()

    def _toggle_take(self) -> None:
        if self.session and self.session.recording:
            self.session.stop()
        else:
            self._start_take()

    def _start_take(self) -> None:
        if self.source.microphone is None:
            return
        self._check.cancel()
        try:
            self.session = LiveSession(self.workspace, self.source.microphone)
        except VoxlensError as error:
            self.banner.show_error(error, {"Change folder…": self._folder.choose})
            return
        self.session.changed.connect(self._refresh)
        self.session.troubled.connect(self._show_scoring_error)
        self.session.ended.connect(self._end_take)
        self.banner.hide()
        self._stage.setCurrentIndex(1)
        self._frames.start()
        self._show_recording()

    def _show_recording(self) -> None:
        self.source.hold(self.recording)
        self.workspace.set_recording(self, self.recording)
        self._refresh()

    def _begin_baseline(self) -> None:
        if not self.recording:
            self._start_take()
        if self.session and self.session.recording:
            self.session.begin_baseline()

    def _finish_baseline(self) -> None:
        if self.session:
            self.session.finish_baseline()

    def _mark(self, text: str) -> None:
        if self.session and self.session.recording:
            self.session.mark(text)

    def _check_microphone(self) -> None:
        if self.source.microphone:
            self._check.start(self.source.microphone)

    def _end_take(self, problem: Exception | None) -> None:
        assert self.session
        self._frames.stop()
        self._draw_frame()
        self._take_problem = problem
        self._show_recording()
        take = self.session.take
        remedies = self._offer_to_open(take.path)
        saved = f"“{take.path.name}” ({clock(take.seconds)})"
        if problem:
            remedies = {"Look again": self.source.look, **remedies}
            self.banner.show_error(problem, remedies, f"The take so far is kept as {saved}.")
            # The user may be on another page, and must not think that the take goes on.
            self.workspace.attention_requested.emit(self.title)
            QApplication.alert(self.window())
        else:
            faults = f"{losses(take.log)} {_clipping(self.session.clipped_s)}".strip()
            tone = "warning" if faults else "good"
            self.banner.tell(tone, f"Saved {saved}. {faults}".strip(), remedies)
        if not self.isVisible():
            self.source.release()

    def _offer_to_open(self, path: Path) -> Remedies:
        return {"Open in Recordings": lambda: self.workspace.open_requested.emit(path)}

    def _show_scoring_error(self, error: Exception) -> None:
        if self.recording:
            self.banner.show_error(error, sequel="The recording goes on.")

    def _show_device_error(self, error: Exception) -> None:
        if self.session and self.session.recording:
            self.session.abandon(error)
        elif error is not self._take_problem:
            self.banner.show_error(error, {"Look again": self.source.look})
            self._device_message = self.banner.message

    def _clear_device_error(self) -> None:
        if self.banner.message == self._device_message:
            self.banner.hide()

    def _clear_stage(self) -> None:
        if not self.recording:
            self._stage.setCurrentIndex(0)

    def _draw_frame(self) -> None:
        if self.session:
            self._clock.setText(clock(self.session.take.seconds))
            self.trace.scroll_to_now(self.session)

    def _refresh(self) -> None:
        recording, listening = self.recording, self.source.listening
        look = STOP if recording else START
        if self.record.accessibleName() != look[0]:
            self.record.become(*look)
        self.record.setEnabled(recording or listening)
        self._folder.change.setEnabled(not recording)
        self.markers.setVisible(recording)
        self._check_button.setVisible(not recording)
        self._check_button.setEnabled(listening)
        if self.hasFocus():
            self.take_keys()
        self.readout.refresh(self.session if recording else None, self.workspace.models, listening)
        if self.session:
            self.trace.show_readings(self.session)


def _clipping(seconds: float) -> str:
    words = f"It clipped for {seconds:.1f} s in all: lower the gain, and record it again."
    return words if seconds >= LEAST_CLIPPED_S else ""
