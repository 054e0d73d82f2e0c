"""The microphone check: a pause, a little speech, and what they show. Nothing is saved."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from desktop_app.devices.microphone import Microphone
from desktop_app.jobs.job import Job
from desktop_app.widgets.banner import Banner
from engine.audio.samples import Samples
from engine.findings import Finding
from engine.progress import Progress

QUIET_S, SPEECH_S = 4, 10
HEADING = "Microphone check"


class MicrophoneCheck(QObject):
    def __init__(self, banner: Banner, parent: QObject) -> None:
        super().__init__(parent)
        self._banner = banner
        self._microphone: Microphone | None = None
        self._blocks: list[Samples] = []
        self._frames = 0
        self._job = Job(self)
        self._job.succeeded.connect(self._report)
        self._job.failed.connect(banner.show_error)

    def start(self, microphone: Microphone) -> None:
        self.cancel()
        self._microphone, self._blocks, self._frames = microphone, [], 0
        microphone.heard.connect(self._hear)
        self._ask(f"Stay silent for {QUIET_S} seconds, so that the room can be heard.")

    def cancel(self) -> None:
        if self._microphone or self._job.running:
            self._banner.hide()
        self._job.cancel()
        self._stop_listening()

    def _hear(self, block: Samples) -> None:
        if self._microphone is None:
            return
        rate = self._microphone.device.rate
        self._blocks.append(block)
        self._frames += len(block)
        if self._frames >= (QUIET_S + SPEECH_S) * rate:
            self._job.start(HEADING, partial(_check, self._blocks, rate))
            self._stop_listening()
            self._ask("Thank you. Checking…")
        elif self._frames - len(block) < QUIET_S * rate <= self._frames:
            self._ask(f"Now talk in your usual voice for {SPEECH_S} seconds.")

    def _stop_listening(self) -> None:
        if self._microphone:
            self._microphone.heard.disconnect(self._hear)
        self._microphone, self._blocks = None, []

    def _ask(self, request: str) -> None:
        self._banner.tell("info", request, {"Cancel": self.cancel}, HEADING)

    def _report(self, findings: list[Finding]) -> None:
        well = "Level, noise and bandwidth are good, with no sign of suppression or automatic gain."
        message = "\n".join(finding.message for finding in findings) or well
        self._banner.tell("warning" if findings else "good", message, heading=HEADING)


def _check(blocks: list[Samples], rate: int, progress: Progress) -> list[Finding]:
    from engine.audio.microphone_check import check_microphone
    from engine.audio.resampling import resample
    from engine.audio.samples import SPEECH_RATE
    from engine.segmentation.speech import find_speech

    samples = np.concatenate(blocks)
    return check_microphone(samples, rate, find_speech(resample(samples, rate, SPEECH_RATE)))
