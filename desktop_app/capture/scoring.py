"""Live inference on a thread of its own, so that a take never waits for it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_app.jobs.threads import start_thread
from engine.audio.samples import Samples
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.classifiers.model import Model
    from engine.live.baseline import Baseline
    from engine.live.scorer import LiveScorer

    Request = Callable[[LiveScorer], None]

MOST_WAITING_S = 30


class LiveScoring(QObject):
    """Scores one take, from its first block. What waits too long for the model is skipped."""

    read = Signal(object)
    refused = Signal(object)
    """A request that the scorer turned down; scoring goes on."""
    failed = Signal(object)

    def __init__(self, rate: int) -> None:
        super().__init__()
        self.started = False
        self.busy = False
        """A window is being scored."""
        self._rate = rate
        self._given: Baseline | None = None
        self._arrived = threading.Condition()
        self._waiting: list[Samples | Request] = []
        self._fed = self._first_waiting = 0
        self._stopped = self._hearing_baseline = False

    def start(self, model: Model) -> None:
        self.started = True
        start_thread("live scoring", self._run, model)

    def feed(self, block: Samples) -> None:
        """From any thread."""
        with self._arrived:
            if self._fed - self._first_waiting > MOST_WAITING_S * self._rate:
                self._waiting = [item for item in self._waiting if callable(item)]
                self._first_waiting = self._fed
            self._fed += len(block)
            self._put(block)

    def use_baseline(self, baseline: Baseline | None) -> None:
        """One from outside the take, for the sound that is still to be scored."""
        self._given = baseline

    def begin_baseline(self) -> None:
        self._put(lambda scorer: scorer.begin_baseline())

    def finish_baseline(self) -> None:
        self._put(lambda scorer: scorer.finish_baseline())

    def stop(self) -> None:
        """What has been fed so far is still scored."""
        with self._arrived:
            self._stopped = True
            self._arrived.notify()

    def _put(self, item: Samples | Request) -> None:
        with self._arrived:
            if not self._stopped:
                self._waiting.append(item)
                self._arrived.notify()

    def _run(self, model: Model) -> None:
        try:
            from engine.live.scorer import LiveScorer

            given, expected = self._given, 0
            scorer = LiveScorer(model, self._rate, given)
            while True:
                with self._arrived:
                    self._arrived.wait_for(lambda: self._waiting or self._stopped)
                    waiting, first, end = self._waiting, self._first_waiting, self._fed
                    self._waiting, self._first_waiting = [], end
                if not waiting:
                    return
                if given is not self._given:
                    given = self._given
                    scorer = LiveScorer(model, self._rate, given, start=first)
                elif first != expected:
                    scorer = LiveScorer(model, self._rate, scorer.baseline, start=first)
                    if self._hearing_baseline:
                        scorer.begin_baseline()
                self._work_off(scorer, waiting)
                expected = end
        except Exception as error:
            self.stop()
            self.failed.emit(error)
        finally:
            self.busy = False

    def _work_off(self, scorer: LiveScorer, waiting: list[Samples | Request]) -> None:
        """Audio is handed over in one piece, which is how the scorer knows that it is behind."""
        self.busy = True
        for _, run in groupby(waiting, key=type):
            blocks = []
            for item in run:
                if isinstance(item, np.ndarray):
                    blocks.append(item)
                else:
                    self._ask(scorer, item)
            for reading in scorer.feed(np.concatenate(blocks)) if blocks else ():
                self._hearing_baseline = reading.state.name == "RECORDING"
                self.read.emit(reading)
        self.busy = False

    def _ask(self, scorer: LiveScorer, request: Request) -> None:
        try:
            request(scorer)
        except VoxlensError as error:
            self.refused.emit(error)
