"""A very short protocol, and a research assistant who runs it in the real window."""

from contextlib import contextmanager

import numpy as np
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from desktop_app.pages.protocol.displays import SETTING, WINDOWED
from desktop_app.pages.protocol.page import ProtocolPage
from desktop_app.pages.protocol.sitting import Phase
from engine.protocols.loading import load_protocol
from engine.study.store.study import create_study
from tests.desktop_app.user import press, wait_until

MOST_TRIES = 5
_TWIN = 'kind = "stroop"\ntask = "stroop"\nseconds = 2.4\npace = 0.8\n'
_ENDLESS_TWIN = 'kind = "stroop"\ntask = "stroop"\nseconds = 600\npace = 2\n'
STEPS = {
    "check": 'kind = "microphone_check"\nseconds = 1.5\nquiet_seconds = 0.5\nprompts = ["Speak."]',
    "calm": 'kind = "reading"\ncondition = "baseline"\nseconds = 4.5\nprompts = ["One.", "Two."]',
    "matching": _TWIN + 'condition = "easy"',
    "clashing": _TWIN + 'condition = "load"\nratings = ["stress"]',
    "colours": _ENDLESS_TWIN + 'condition = "easy"',
    "colours too": _ENDLESS_TWIN + 'condition = "load"',
    "story": 'kind = "free_speech"\nseconds = 600\nprompts = ["Tell us <b>anything</b>."]',
    "tale": 'kind = "reading"\nseconds = 2.4\nprompts = ["Once."]\nratings = ["stress"]',
    "pause": 'kind = "rest"\nseconds = 600\nprompts = ["Rest."]',
    "survey": 'kind = "rating"\nratings = ["stress", "effort"]',
    "mood": 'kind = "rating"\nratings = ["stress"]',
}


def write_protocol(path, *steps):
    head = load_protocol("short").source.split("[[steps]]")[0]
    head += '[scales.effort]\nquestion = "Effort?"\nlow_label = "None"\nhigh_label = "All"\n'
    tables = (
        f'[[steps]]\nname = "{name}"\ntitle = "Part"\ninstructions = "Do {name}."\n{STEPS[name]}\n'
        for name in steps
    )
    path.write_text(head.replace('tasks = ["stroop", "subtraction"]', "") + "\n".join(tables))
    return path


def write_speech(speech_data, path, pattern, gain=0.5):
    """EmoDB clips with no pause between them, repeated so that they outlast any step."""
    clips = sorted((speech_data / "emodb" / "audio").glob(pattern)) * 4
    speech = np.concatenate([soundfile.read(clip)[0] for clip in clips])
    soundfile.write(path, np.clip(gain * speech, -1, 1), 16_000)
    return path


def words_in(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


class Assistant:
    def __init__(self, window, sound, folder, answer_dialog):
        self.window, self._sound, self._answer = window, sound, answer_dialog
        self.page = window.pages[ProtocolPage]
        self.folder = folder / "study"
        # Both views stay on show, as they do with two displays.
        window.workspace.settings.set(SETTING, WINDOWED)

    @property
    def study(self):
        return self.window.workspace.open_study.study

    @property
    def sitting(self):
        return self.page.view.sitting

    @property
    def theirs(self):
        return self.page.participant_window

    def prepare(self, *steps):
        create_study(self.folder).close()
        self.open_study()
        self._answer(write_protocol(self.folder.parent / "brief.toml", *steps))
        press(self.page, "Use a file…")

    def open_study(self):
        self.window.studies.open(self.folder)
        wait_until(lambda: not self.window.studies.job.running)
        self.window.go_to(ProtocolPage)

    def receive(self, participant, visit=""):
        form = self.page.reception.form
        form.assistant.setText("Sam")
        QTest.keyClicks(form.participant, participant)
        QTest.keyClicks(form.visit, visit)
        press(self.page, "Ask for consent")

    def admit(self, participant, visit=""):
        self.receive(participant, visit)
        press(self.page, "They agree")
        wait_until(lambda: not self.page.view or self.page.view.isVisible())

    @contextmanager
    def speaking(self, speech, source=None):
        source = source or self.page.source
        wait_until(lambda: source.listening)
        microphone, heard = source.microphone, []
        player = self._sound.play(speech)
        connection = microphone.heard.connect(lambda block: heard.append(block.any()))
        wait_until(lambda: any(heard))
        microphone.disconnect(connection)
        try:
            yield
        finally:
            player.kill()
            player.wait()

    def start(self):
        press(self.page, self.page.view.step.start.accessibleName())
        wait_until(lambda: self.sitting.performance and self.sitting.performance.seconds)

    def record(self, speech):
        with self.speaking(speech):
            self.start()
            wait_until(lambda: not self.sitting.busy)

    def rate(self, keys):
        wait_until(lambda: self.sitting.phase is Phase.RATING)
        QTest.keyClicks(self.theirs.focusWidget(), keys)
        QTest.keyClick(self.theirs.focusWidget(), Qt.Key.Key_Return)

    def wait_for_filing(self):
        wait_until(lambda: not self.page.filing.waiting)

    def retake_what_is_unusable(self, speech_for):
        """A busy machine can lose samples, and then an assistant would do just this."""
        for _ in range(MOST_TRIES):
            self.wait_for_filing()
            summary = self.sitting.progress.summary
            if not (step := next((each.step for each in summary.steps if not each.usable), None)):
                return
            press(self.page, f"Retake {step.name}")
            self.record(speech_for[step.name])
            if step.ratings:
                self.rate("5")
        raise AssertionError([each.reasons for each in summary.steps])
