"""Choosing a microphone, keeping it open and showing its level."""

from PySide6.QtCore import Signal

from desktop_app.devices.inputs import InputDevice
from desktop_app.devices.microphone import Microphone
from desktop_app.devices.portaudio import find_microphones
from desktop_app.jobs.job import Job
from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import Card, column, row
from desktop_app.widgets.level_meter import LevelMeter
from engine.audio.microphone_check import ONLY_ZEROS
from engine.audio.samples import Samples

ZEROS_S = 1.5


class Source(Card):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__(margin=8)
        self._settings = settings
        self._devices: list[InputDevice] = []
        self.microphone: Microphone | None = None
        self.listening = False
        """Sound is arriving from `microphone`."""
        self.search = Job(self)
        self.search.succeeded.connect(self._offer)
        self.search.failed.connect(self._fail)
        self.choice = Choice("Microphone", "None found")
        self.choice.setMinimumWidth(280)
        self.choice.activated.connect(self._choose)
        self.meter = LevelMeter()
        self._look = Button("Look again for microphones", self.look, "refresh", "quiet", "F5")
        name = Label("Microphone", "muted")
        name.setIndent(6)
        self.silence = Label(ONLY_ZEROS, "alert", wrap=True)
        self.silence.setIndent(6)
        self.silence.hide()
        self._zeros = 0
        chooser = row(name, self.choice, self._look, self.meter, grow=self.meter)
        self.fill(column(chooser, self.silence, gap=6))

    def look(self) -> None:
        self.release()
        self.choice.clear()
        self.choice.setPlaceholderText("Looking…")
        self.search.start("Looking for microphones", lambda progress: find_microphones())

    def release(self, wait: bool = False) -> None:
        self.search.cancel()
        if self.microphone:
            self.microphone.close(wait)
        self.microphone, self.listening = None, False
        self.meter.reset()
        self._zeros = 0
        self.silence.hide()
        self.changed.emit()

    def hold(self, held: bool) -> None:
        self.choice.setEnabled(not held)
        self._look.setEnabled(not held)

    def _offer(self, devices: list[InputDevice]) -> None:
        self._devices = devices
        names, last = [device.name for device in devices], self._settings.get("microphone")
        self.choice.offer(names, last if last in names else names[0])
        self._open()

    def _choose(self) -> None:
        self._settings.set("microphone", self.choice.currentText())
        self._open()

    def _open(self) -> None:
        self.release()
        self.microphone = Microphone(self._devices[self.choice.currentIndex()])
        self.microphone.heard.connect(self._hear)
        self.microphone.lost.connect(self._lose)
        self.microphone.open()

    def _hear(self, block: Samples) -> None:
        if self.microphone is None or self.sender() is not self.microphone:
            return
        self.meter.add(block)
        self._zeros = 0 if block.any() else self._zeros + len(block)
        self.silence.setVisible(self._zeros >= ZEROS_S * self.microphone.device.rate)
        if not self.listening:
            self.listening = True
            self.changed.emit()

    def _lose(self, error: Exception) -> None:
        if self.microphone and self.sender() is self.microphone:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        self.choice.setPlaceholderText("None found")
        self.release()
        self.failed.emit(error)
