"""How soon a study of 50,000 recordings is on show in the window, and how quickly it is filtered.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.study_scale
"""

import json
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop_app.window import Window

PARTICIPANTS, RECORDINGS_EACH = 5_000, 10
FILTERS = ("sex=female age>50", "p0421", "noise", "task=reading|vowel length<20 site!=b", "")
SORTS = ("age", "Quality", "Recording")


def write_study(folder: Path, participants: int = PARTICIPANTS) -> None:
    """Every recording is linked to one small file: opening a study reads no audio."""
    from engine.audio.quality import Quality
    from engine.study.store.audio_files import AudioFile
    from engine.study.store.people import Scope
    from engine.study.store.study import create_study

    chance, audio = random.Random(0), folder.with_suffix(".wav")
    audio.write_bytes(b"0")
    with create_study(folder) as study, study.database.writing() as connection:
        for name in ("sex", "age", "site", "diagnosis"):
            study.people.add_column(name, Scope.PARTICIPANT)
        task = study.people.add_column("task", Scope.RECORDING)
        for person in (f"P{number:04}" for number in range(participants)):
            values = {
                "sex": chance.choice(["female", "male"]),
                "age": str(chance.randint(18, 90)),
                "site": chance.choice("abcd"),
                "diagnosis": chance.choice(["case", "control"]),
            }
            connection.execute(
                "UPDATE participants SET fields = ? WHERE id = ?",
                [json.dumps(values), study.people.add(person)],
            )
            for take in range(RECORDINGS_EACH):
                checksum, seconds = chance.randbytes(32).hex(), chance.uniform(5, 120)
                file = AudioFile(checksum, 1, str(audio), True, str(audio), seconds, 16_000, 1)
                number, _ = study.recordings.insert(file, f"{person}_{take}.wav", person, "")
                study.people.set_field(task, number, chance.choice(["reading", "vowel", "story"]))
                quality = Quality(0.0, chance.gauss(30, 8), 0.7 * seconds)
                study.recordings.set_qualities({number: quality})


@contextmanager
def timed(what: str) -> Iterator[None]:
    began, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - began:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")


def browse(window: "Window", folder: Path) -> None:
    from PySide6.QtCore import QEventLoop, Qt
    from PySide6.QtWidgets import QApplication

    from desktop_app.pages.cohort.page import CohortPage

    def run_until(condition: Callable[[], object]) -> None:
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        window.repaint()

    run_until(window.windowHandle().isExposed)
    page = window.pages[CohortPage]
    for what in ("Opening, the first time after launch", "Opening again"):
        window.studies.close()
        with timed(what):
            window.studies.open(folder)
            run_until(lambda: page.views and page.views.recordings.table.content.shown)
    tab = page.views.recordings
    rows, redrawn = tab.table.content, []
    rows.modelReset.connect(lambda: redrawn.append(True))
    for query in FILTERS:
        redrawn.clear()
        with timed(f"Filtering by {query!r}, from the last key"):
            tab.filter.setText(query)
            run_until(lambda: redrawn)
        print(f"    {tab.count.text()}")
    for heading in SORTS:
        place = [field.heading for field in rows.fields].index(heading)
        redrawn.clear()
        with timed(f"Sorting by {heading}"):
            tab.table.sortByColumn(place, Qt.SortOrder.DescendingOrder)
            run_until(lambda: redrawn)
    with timed("Selecting every row"):
        tab.table.selectAll()
        window.repaint()


def main() -> None:
    # Not at the top, since the workers import this module too.
    from benchmarks.shown_window import shown_window

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "Large")
        # In another process, so that the window's first opening pays for its own imports.
        writer = multiprocessing.get_context("spawn").Process(target=write_study, args=[folder])
        writer.start()
        writer.join()
        with shown_window(Path(name)) as window:
            browse(window, folder)


if __name__ == "__main__":
    main()
