"""Saying that something is being recorded, when the Live page may be recording too."""

from PySide6.QtCore import QObject, QTimer

from desktop_app.state.workspace import Workspace


class RecordingSign(QObject):
    """The sidebar's sign and the model's lock stay on until both takes have ended."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._ours = self._theirs = self._announcing = False
        workspace.recording_changed.connect(self._hear)

    def show(self, recording: bool) -> None:
        if recording != self._ours:
            self._ours = recording
            self._announce()

    def _hear(self, recording: bool) -> None:
        if not self._announcing:
            self._theirs = recording
            if self._ours and not recording:
                # After everyone else has heard that the other take ended.
                QTimer.singleShot(0, self, self._announce)

    def _announce(self) -> None:
        self._announcing = True
        self._workspace.recording_changed.emit(self._ours or self._theirs)
        self._announcing = False
