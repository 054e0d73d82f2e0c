import os
import signal
import subprocess
import sys
from dataclasses import asdict

import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QPushButton, QTableView

from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.evaluate.page import EvaluatePage
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.recordings.page import RecordingsPage
from desktop_app.theme.appearance import appearance
from desktop_app.theme.colours import DARK, LIGHT
from desktop_app.window import Window
from desktop_app.wording import clock
from tests.desktop_app.studies import write_noise
from tests.desktop_app.user import PATIENCE_S, is_busy, press, wait_until


def test_starting_loads_nothing_slow_and_workers_load_no_qt():
    script = (
        "import sys, desktop_app.main, desktop_app.jobs.tasks, desktop_app.jobs.worker\n"
        "assert 'PySide6' not in sys.modules\n"
        "import desktop_app.application\n"
        "slow = {'pandas', 'torch', 'sklearn', 'scipy', 'matplotlib', 'sounddevice'}\n"
        "assert not slow & set(sys.modules), slow & set(sys.modules)"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's folders by XDG variables")
def test_the_program_ends_with_its_take_kept_though_the_device_is_frozen(microphone, tmp_path):
    script = (
        "from desktop_app.pages.live.page import LivePage\n"
        "from desktop_app import main, window\n"
        "def show(self):\n"
        "    page = self.go_to(LivePage)\n"
        "    page.source.changed.connect(lambda: page.recording or page.record.click())\n"
        "    self.setVisible(True)\n"
        "window.Window.show = show\n"
        "raise SystemExit(main.main())"
    )
    home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    environment = {**os.environ, **home, "QT_QPA_PLATFORM": "offscreen", "HF_HUB_OFFLINE": "1"}
    program = subprocess.Popen([sys.executable, "-c", script], env=environment)
    try:
        takes = tmp_path / "Documents" / "Voxlens takes"
        wait_until(lambda: any(take.stat().st_size > 50_000 for take in takes.glob("*.wav")))
        microphone.freeze()
        program.send_signal(signal.SIGTERM)
        assert program.wait(PATIENCE_S) == 0
    finally:
        program.kill()
    assert [soundfile.info(take).frames > 16_000 for take in takes.glob("*.wav")] == [True]


def test_it_fits_a_small_laptop(window):
    size = window.minimumSizeHint()
    assert size.width() <= 1280
    assert size.height() <= 660


def test_the_sidebar_rows_do_not_overlap(window):
    pages = window.sidebar.list
    first, second = (pages.visualItemRect(pages.item(place)) for place in (0, 1))
    assert first.bottom() < second.top()
    assert first.height() >= 32


def test_every_control_has_a_name_and_can_be_reached_by_keyboard(window):
    for kind in (QPushButton, QComboBox, QAbstractSpinBox, QLineEdit, QTableView):
        for control in window.findChildren(kind):
            if not isinstance(control.parent(), QComboBox | QAbstractSpinBox):
                assert control.accessibleName(), control
                assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, control.accessibleName()


def test_a_shortcut_changes_the_page_and_the_next_launch_remembers_it(window, settings, qtbot):
    assert window.pages[EvaluatePage].isVisible()
    wait_until(window.isActiveWindow)
    QTest.keyClick(window, Qt.Key.Key_3, Qt.KeyboardModifier.ControlModifier)
    window.close()
    again = Window(settings)
    qtbot.addWidget(again)
    assert isinstance(again.stack.currentWidget(), RecordingsPage)


def test_a_recording_named_at_launch_opens_whatever_the_last_page(window, tmp_path):
    window.go_to(CohortPage)
    window.start_with(write_noise(tmp_path / "talk.wav"))
    page = window.pages[RecordingsPage]
    assert page.isVisible()
    wait_until(lambda: page.recording)


def test_plots_and_widgets_change_appearance_together(window, qapp):
    plot = window.pages[LivePage].trace
    for name, colours in (("Dark", DARK), ("Light", LIGHT)):
        appearance().choose(name)
        assert qapp.palette().color(QPalette.ColorRole.Window).name() == colours.window
        assert plot.backgroundBrush().color().name() == colours.card
        wait_until(lambda: not is_busy(appearance()))
        for page in window.pages.values():
            assert (
                page.subtitle.palette().color(QPalette.ColorRole.WindowText).name() == colours.muted
            )


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks(colours):
    def luminance(name):
        channels = QColor(asdict(colours)[name]).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(ink, ground) for ink in ("text", "muted", "danger") for ground in ("window", "card")]
    for pair in [*pairs, ("on_accent", "accent"), ("on_accent", "danger")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


@pytest.mark.parametrize(
    ("seconds", "decimals", "text"),
    [(0, 0, "0:00"), (59.96, 1, "1:00.0"), (65.25, 2, "1:05.25"), (3665, 0, "1:01:05")],
)
def test_times_read_as_on_a_clock(seconds, decimals, text):
    assert clock(seconds, decimals) == text


def test_only_a_first_launch_is_welcomed_and_its_frame_fits_the_screen(window, settings, qtbot):
    window.take_up_place()
    assert "Try the demo" in window.banner.message
    assert window.isMaximized() or window.height() < window.screen().availableSize().height()
    press(window.banner, "Record participants")
    assert (window.stack.currentWidget().title, window.banner.message) == ("Protocol", "")
    window.close()
    qtbot.addWidget(again := Window(settings))
    again.take_up_place()
    assert again.banner.message == ""
