"""Hearing a filed take again, one at a time."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop_app.devices.player import Player
from desktop_app.jobs.job import Job
from desktop_app.widgets.controls import Button
from engine.audio.decoding import read_audio
from engine.audio.samples import Audio


class Playback(QObject):
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._reading, self.player = Job(self), Player(self)
        self._pressed: tuple[Button, str] | None = None
        self._reading.succeeded.connect(self._play)
        self.player.job.succeeded.connect(self.stop)
        for job in (self._reading, self.player.job):
            job.failed.connect(self.stop)
            job.failed.connect(self.failed)

    def button(self, name: str, take: Path) -> Button:
        button = Button("", lambda: self._toggle(button, name, take))
        _offer(button, name)
        return button

    def stop(self) -> None:
        self._reading.cancel()
        self.player.stop()
        if self._pressed:
            _offer(*self._pressed)
        self._pressed = None

    def _toggle(self, button: Button, name: str, take: Path) -> None:
        again = self._pressed == (button, name)
        self.stop()
        if not again:
            self._pressed = button, name
            button.become("Stop", "stop")
            self._reading.start("Reading the take", lambda progress: read_audio(take))

    def _play(self, audio: Audio) -> None:
        self.player.play(audio.samples, audio.rate, 0, len(audio.samples) / audio.rate)


def _offer(button: Button, name: str) -> None:
    button.become("Listen", "volume-high")
    button.setAccessibleName(f"Listen to {name}")
