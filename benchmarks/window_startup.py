"""How soon the window appears, and how smoothly it moves through an hour-long recording.

xvfb-run -a -s "-screen 0 1366x768x24" python benchmarks/window_startup.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from PySide6.QtCore import QEventLoop, QSettings
from PySide6.QtWidgets import QApplication

from desktop_app.jobs.tasks import Segment
from desktop_app.pages.recordings.page import RecordingsPage
from desktop_app.state.settings import Settings
from desktop_app.window import Window

LAUNCHES = 7
FRAMES = 60
RATE = 48_000
UNTIL_FIRST_PAINT = """
import os
from desktop_app import main, window
from PySide6.QtCore import QTimer
window.Window.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
main.main()
"""


def launch_seconds(folder: Path) -> float:
    began = time.perf_counter()
    environment = {**os.environ, "XDG_CONFIG_HOME": str(folder)}
    subprocess.run([sys.executable, "-c", UNTIL_FIRST_PAINT], env=environment, check=True)
    return time.perf_counter() - began


def write_hour(path: Path) -> None:
    """Bursts of noise, which take more ink to draw than speech does."""
    swell = np.sin(np.arange(60 * RATE) * 2 / RATE) ** 2
    minute = np.random.default_rng(0).normal(0, 0.1, 60 * RATE) * swell
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for _ in range(60):
            file.write(minute)


def browse_hour(folder: Path) -> None:
    write_hour(folder / "hour.wav")
    application = QApplication([])
    window = Window(Settings(QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)))
    window.show()
    page = window.go_to(RecordingsPage)
    began = time.perf_counter()
    page.open(folder / "hour.wav")
    while page.loading.running:
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    print(f"Opening an hour at 48 kHz: {time.perf_counter() - began:.1f} s")
    while window.workspace.models.busy:
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    page.scoring.cancel()
    page.timeline.show_segments(
        [Segment(at, at + 2, at % 7 / 7, "", "") for at in range(0, 3600, 3)]
    )
    for seconds in (1800, 60, 1):
        page.timeline.show_all()
        page.timeline.zoom(seconds / 3600)
        frames = []
        for _ in range(FRAMES):
            began = time.perf_counter()
            page.timeline.pan(0.01)
            page.timeline.plot.viewport().repaint()
            frames.append(time.perf_counter() - began)
            application.processEvents()
        print(f"Panning a view of {seconds} s: {1000 * statistics.median(frames):.0f} ms a frame")
    window.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        times = [launch_seconds(Path(name)) for _ in range(LAUNCHES)]
        median, worst = statistics.median(times), max(times)
        print(f"Launch to first paint: median {median:.2f} s, worst {worst:.2f} s")
        browse_hour(Path(name))


if __name__ == "__main__":
    main()
