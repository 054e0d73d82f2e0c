"""The editor on three hours at 48 kHz with 10,000 segments, as WAV and compressed.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.editor_scale SPEECH [--keep FOLDER]

SPEECH is any recording, whose first half minute is repeated. The files take 1.1 GB and some
minutes to make, so --keep holds on to them for the next run. Each is opened in a new process.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soundfile

if TYPE_CHECKING:
    from desktop_app.window import Window

RATE, SECONDS, SEGMENTS = 48_000, 3 * 3600, 10_000
REPEATED_S = 30
FRAMES = 120
LABELS = {"calm": "#0072b2", "tense": "#e69f00", "unsure": "#009e73"}


def write_recording(speech: Path, path: Path) -> None:
    from engine.audio.decoding import read_audio

    piece = np.resize(read_audio(speech, rate=RATE).samples, REPEATED_S * RATE)
    kind = {"format": "OGG", "subtype": "OPUS"} if path.suffix == ".opus" else {}
    with soundfile.SoundFile(path, "w", RATE, 1, **kind) as file:
        for _ in range(SECONDS // REPEATED_S):
            for second in piece.reshape(-1, RATE):
                file.write(second)


def make_study(recording: Path, folder: Path) -> None:
    from engine.annotations.tiers import Segment, ticks
    from engine.study.store.annotations import Edit, Layer
    from engine.study.store.study import create_study
    from engine.study.store.tiers import Label, TierSpec

    step, texts = ticks(SECONDS / SEGMENTS), list(LABELS)
    segments = tuple(
        Segment(n * step, n * step + step * 9 // 10, texts[n % 3], machine=n % 4 == 0)
        for n in range(SEGMENTS)
    )
    with create_study(folder) as study:
        number = study.recordings.add(recording, "P01", link=True)
        study.tiers.add(TierSpec("affect", labels=tuple(Label(*each) for each in LABELS.items())))
        study.annotations.apply(Edit(Layer(number, "affect"), added=segments))


class Stopwatch:
    def __init__(self) -> None:
        self._wall, self._cpu = time.perf_counter(), time.process_time()

    def report(self, what: str) -> None:
        wall, cpu = time.perf_counter() - self._wall, time.process_time() - self._cpu
        print(f"  {what}: {wall:.2f} s (CPU {cpu:.2f} s)", flush=True)


def open_and_browse(folder: Path, moving: bool) -> None:
    # Not at the top, since the workers import this module too.
    from benchmarks.shown_window import shown_window

    with shown_window(folder.parent) as window:
        window.resize(1366, 768)
        browse(window, folder, moving)


def browse(window: "Window", folder: Path, moving: bool) -> None:
    from PySide6.QtWidgets import QApplication

    from desktop_app.pages.recordings.page import RecordingsPage
    from engine.study.store.study import open_study

    def wait_until(condition: Callable[[], object]) -> None:
        while not condition():
            QApplication.processEvents()
            time.sleep(0.002)
        QApplication.processEvents()

    def time_frames(what: str, move: Callable[[int], None]) -> None:
        """Each frame is the move, its painting, and whatever else the window had to do."""
        walls, cpu = [], time.thread_time()
        for frame in range(FRAMES):
            began = time.perf_counter()
            move(frame)
            QApplication.processEvents()
            walls.append(1000 * (time.perf_counter() - began))
            time.sleep(max(0, 1 / 60 - walls[-1] / 1000))
        cpu_ms = 1000 * (time.thread_time() - cpu) / FRAMES
        print(
            f"  {what}: {1000 / np.mean(walls):.0f} frames a second; 95% within "
            f"{np.percentile(walls, 95):.0f} ms (CPU {cpu_ms:.0f} ms a frame)"
        )

    page = window.go_to(RecordingsPage)
    assert isinstance(page, RecordingsPage)
    study = open_study(folder)
    QApplication.processEvents()
    opening = Stopwatch()
    window.workspace.open_study.replace(study)
    wait_until(lambda: page.recording and page.editor.timeline.sound.picture)
    opening.report("First picture, with waveform, spectrogram and segments")
    editor = page.editor
    sound, view = editor.timeline.sound, editor.sheet.view
    if moving:
        time_frames("Panning 30 s while the overview is read", lambda _: view.pan(0.02))
    wait_until(lambda: not sound.outlining.running)
    opening.report("Whole overview")
    if moving:
        jumping = Stopwatch()
        view.show(SECONDS - 600, 10)
        wait_until(lambda: sound.picture and sound.picture.start > SECONDS / 2)
        jumping.report("Picture after a jump to the last minutes")
        for seconds in (1, 10, 60, 600, 1200, 9000):
            view.show(600, seconds)
            share = 0.02 if seconds < 9000 else 0.001
            time_frames(f"Panning {seconds} s", lambda _, share=share: view.pan(share))
        view.show_all()
        time_frames(
            "Zooming from 3 h to 10 ms and back",
            lambda frame: view.zoom(0.793 if frame < FRAMES / 2 else 1 / 0.793, 5000),
        )
        editor.sheet.choose(editor.sheet.tracks[0].segments[SEGMENTS // 2])
        labelling = Stopwatch()
        editor.segments.give_label(2)
        QApplication.processEvents()
        labelling.report("Labelling a segment, saved and shown")
    print(f"  Most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--formats", nargs="+", default=["wav", "mp3"])
    arguments = parser.parse_args()
    for suffix in arguments.formats:
        with tempfile.TemporaryDirectory() as name:
            recording, study = (arguments.keep or Path(name)) / f"long.{suffix}", Path(name) / "s"
            if not recording.exists():
                recording.parent.mkdir(parents=True, exist_ok=True)
                write_recording(arguments.speech, recording)
            make_study(recording, study)
            for title, moving in (("the first time", True), ("again", False)):
                print(f"{recording.name}, {title}", flush=True)
                process = multiprocessing.get_context("spawn").Process(
                    target=open_and_browse, args=(study, moving)
                )
                process.start()
                process.join()


if __name__ == "__main__":
    main()
