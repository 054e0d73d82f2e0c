"""A long take with an evaluation beside it: lost samples, memory and latency. For Linux.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.live_soak DATA [--minutes 60]

The Evaluate page works through CREMA-D, again and again, from a sixth of the way to half way.
A small evaluation comes first, since the first result loads libraries that then stay in memory.
It exits with 1 if a sample is lost, memory grows by over 50 MB, or nothing is scored or evaluated.
"""

import os
from pathlib import Path

import numpy as np
import soundfile
import typer
from PySide6.QtWidgets import QPushButton

from benchmarks.corpora import labelled_clips
from benchmarks.live_bench import RATE, Stopwatch, live_window, run_until, write_speech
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


def write_small_cohort(corpus: Path, path: Path) -> Path:
    """Ten actors, each with four calm clips and four stressed ones."""
    clips = labelled_clips(corpus)[["file", "speaker", "stress"]].astype({"stress": int})
    ten = clips[clips["speaker"].isin(sorted(set(clips["speaker"]))[:10])]
    ten.groupby(["speaker", "stress"]).head(4).to_csv(path, index=False)
    return path


class Evaluations:
    def __init__(self, page: EvaluatePage) -> None:
        self.page = page
        self.started = self.finished = 0
        self.problems: list[Exception] = []
        self._evaluating = False
        page.job.failed.connect(self.problems.append)
        page.job.succeeded.connect(self._count)

    def _count(self) -> None:
        self.finished += self._evaluating

    def keep_going(self, table: Path) -> None:
        page = self.page
        if page.job.running or self.problems:
            return
        self._evaluating = page.table == table
        if self._evaluating:
            page.form.target.setCurrentText("stress")
            buttons = page.form.findChildren(QPushButton)
            next(each for each in buttons if each.accessibleName() == "Evaluate").click()
            self.started += page.job.running
        else:
            page.open(table)


def main(data: Path, minutes: float = 60) -> None:
    corpus, seconds = data.resolve() / "crema-d", 60 * minutes
    early_s = min(300, seconds / 2)
    with live_window() as (window, page, server, folder):
        write_speech(corpus, folder / "speech.wav", seconds)
        stopwatch = Stopwatch(page)
        work = Evaluations(window.pages[EvaluatePage])
        small = write_small_cohort(corpus, folder / "small.csv")
        page.readout.begin.click()
        take = page.session.take
        run_until(lambda: take.frames)
        player = server.play(folder / "speech.wav", buffer_ms=4000)
        memory: dict[int, float] = {}
        around_first: list[float] = []
        busy: set[int] = set()

        def tend() -> bool:
            if not work.finished:
                if not work.started:
                    around_first[:] = [memory_mb()]
                work.keep_going(small)
            elif len(around_first) == 1:
                around_first.append(memory_mb())
            elif seconds / 6 <= take.seconds < seconds / 2:
                work.keep_going(corpus / "cohort.csv")
            else:
                work.page.job.cancel()
            if work.page.job.running:
                busy.add(int(take.seconds))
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
            return int(time) in busy

        print(f"Take: {take.seconds / 60:.1f} min at {take.rate} Hz; ended: {take.log.ended}")
        print(f"Samples: {same:,} of {played:,} played are in the take, in order and bit for bit")
        print(f"Gaps in the log: {take.log.gaps}; silence among the samples: {zeros} frames")
        print(f"Memory: {early:.0f} MB at {early_at / 60:g} min, {late:.0f} MB at the end")
        print(
            f"Across the first evaluation, memory grew {around_first[-1] - around_first[0]:.0f} MB"
        )
        print(f"Evaluations: {work.started} started, {work.finished} finished", *work.problems)
        print(f"Windows read: {stopwatch.readings} of {int(2 * take.seconds)}")
        print(f"Latency, all: {stopwatch.summary()}")
        print(f"Latency, beside the evaluation: {stopwatch.summary(beside)}")
        print(f"Latency, alone: {stopwatch.summary(lambda time: not beside(time))}", flush=True)
        whole = same == played and not take.log.gaps
        worked = stopwatch.delays and work.finished and not work.problems
    raise SystemExit(0 if whole and worked and late - early <= MOST_GROWTH_MB else 1)


if __name__ == "__main__":
    typer.run(main)
