"""A long take with an evaluation beside it: lost samples, memory and latency. For Linux.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.live_soak [--minutes 60]

The Evaluate page works through CREMA-D, again and again, from a sixth of the way to half way.
It exits with 1 if a sample is lost, memory grows by over 50 MB, or nothing is scored or evaluated.
"""

import argparse
import os
from pathlib import Path

import numpy as np
import soundfile
from PySide6.QtWidgets import QPushButton

from benchmarks.live_bench import CORPUS, RATE, Stopwatch, live_window, run_until, write_speech
from desktop_app.pages.evaluate.page import EvaluatePage

MOST_GROWTH_MB = 50
BLOCK = 60 * RATE


def memory_mb() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def compare(take: Path, played: Path) -> tuple[int, int, int]:
    """Samples played, those of them that the take has in order, and its zeros among them."""
    same = zeros = 0
    with soundfile.SoundFile(played) as original:
        for block in soundfile.blocks(take, BLOCK, dtype="int32"):
            places = np.flatnonzero(block)
            expected = original.read(len(places), dtype="int32")
            if not np.array_equal(block[places], expected):
                same += int(np.argmax(np.append(block[places][: len(expected)] != expected, True)))
                break
            first = 0 if same else places[0] if len(places) else len(block)
            same += len(places)
            last = len(block) if same < original.frames else places[-1] + 1 if len(places) else 0
            zeros += int(last - first) - len(places)
        return original.frames, same, zeros


class Evaluations:
    def __init__(self, page: EvaluatePage, begin_s: float, end_s: float) -> None:
        self._page, self.begin_s, self.end_s = page, begin_s, end_s
        self.started = self.finished = 0
        self.problems: list[Exception] = []
        page.job.failed.connect(self.problems.append)
        page.job.succeeded.connect(self._count)

    def _count(self) -> None:
        self.finished += bool(self.started)

    def tend(self, now_s: float) -> None:
        page = self._page
        if now_s >= self.end_s:
            page.job.cancel()
        elif now_s >= self.begin_s and not page.job.running and not self.problems:
            if page.table is None:
                page.open(CORPUS / "cohort.csv")
            else:
                page.form.target.setCurrentText("stress")
                buttons = page.form.findChildren(QPushButton)
                next(each for each in buttons if each.accessibleName() == "Evaluate").click()
                self.started += page.job.running


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    seconds = 60 * parser.parse_args().minutes
    early_s = min(300, seconds / 2)
    with live_window() as (window, page, server, folder):
        write_speech(folder / "speech.wav", seconds)
        stopwatch = Stopwatch(page)
        work = Evaluations(window.pages[EvaluatePage], seconds / 6, seconds / 2)
        page.readout.begin.click()
        take = page.session.take
        run_until(lambda: take.frames)
        player = server.play(folder / "speech.wav", buffer_ms=4000)
        memory: dict[int, float] = {}

        def tend() -> bool:
            work.tend(take.seconds)
            if (second := int(take.seconds) // 30 * 30) not in memory:
                memory[second] = memory_mb()
                print(
                    f"{second / 60:4.1f} min: {memory[second]:.0f} MB; {stopwatch.summary()}",
                    flush=True,
                )
            return player.poll() is not None or not page.recording

        run_until(tend, 1.1 * seconds + 120)
        early_at = max(second for second in memory if second <= early_s)
        early, late, played_by = memory[early_at], memory_mb(), take.seconds
        run_until(lambda: take.seconds > played_by + 3 or not page.recording)
        page.session.stop()
        run_until(lambda: not page.recording)
        played, same, zeros = compare(take.path, folder / "speech.wav")

        def beside(time: float) -> bool:
            return work.begin_s <= time < work.end_s

        print(f"Take: {take.seconds / 60:.1f} min at {take.rate} Hz; ended: {take.log.ended}")
        print(f"Samples: {same:,} of {played:,} played are in the take, in order and bit for bit")
        print(f"Gaps in the log: {take.log.gaps}; silence among the samples: {zeros} frames")
        print(f"Memory: {early:.0f} MB at {early_at / 60:g} min, {late:.0f} MB at the end")
        print(f"Evaluations: {work.started} started, {work.finished} finished", *work.problems)
        print(f"Windows read: {stopwatch.readings} of {int(2 * take.seconds)}")
        print(f"Latency, all: {stopwatch.summary()}")
        print(f"Latency, beside the evaluation: {stopwatch.summary(beside)}")
        print(f"Latency, alone: {stopwatch.summary(lambda time: not beside(time))}", flush=True)
        whole = same == played and not take.log.gaps
        worked = stopwatch.delays and work.started and not work.problems
    raise SystemExit(0 if whole and worked and late - early <= MOST_GROWTH_MB else 1)


if __name__ == "__main__":
    main()
