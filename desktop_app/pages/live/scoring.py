"""Live inference on a thread of its own, so that a take never waits for it."""

from __future__ import annotations

import queue
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_app.jobs.threads import start_thread
from engine.audio.samples import Samples
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.classifiers.model import Model
    from engine.live.scorer import LiveScorer

    Request = Callable[[LiveScorer], None]


class LiveScoring(QObject):
    """Scores one take from `offset` seconds on. Readings carry the take's own times."""

    read = Signal(object)
    refused = Signal(object)
    """A request that the scorer turned down; scoring goes on."""
    failed = Signal(object)

    def __init__(self, model: Model, rate: int, offset: float) -> None:
        super().__init__()
        self._model, self._rate, self._offset = model, rate, offset
        self._queue: queue.SimpleQueue[Samples | Request | None] = queue.SimpleQueue()

    def start(self) -> None:
        start_thread("live scoring", self._run)

    def feed(self, block: Samples) -> None:
        self._queue.put(block)

    def begin_baseline(self) -> None:
        self._queue.put(lambda scorer: scorer.begin_baseline())

    def finish_baseline(self) -> None:
        self._queue.put(lambda scorer: scorer.finish_baseline())

    def stop(self) -> None:
        self._queue.put(None)

    def _run(self) -> None:
        try:
            from engine.live.scorer import LiveScorer

            scorer = LiveScorer(self._model, self._rate)
            while self._work_off_queue(scorer):
                pass
        except Exception as error:
            self.failed.emit(error)

    def _work_off_queue(self, scorer: LiveScorer) -> bool:
        """Audio is handed over in one piece, which is how the scorer knows that it is behind."""
        waiting = [self._queue.get()]
        waiting += [self._queue.get() for _ in range(self._queue.qsize())]
        for _, run in groupby(waiting, key=type):
            blocks = []
            for item in run:
                if item is None:
                    return False
                if isinstance(item, np.ndarray):
                    blocks.append(item)
                else:
                    self._ask(scorer, item)
            if blocks:
                self._score(scorer, np.concatenate(blocks))
        return True

    def _ask(self, scorer: LiveScorer, request: Request) -> None:
        try:
            request(scorer)
        except VoxlensError as error:
            self.refused.emit(error)

    def _score(self, scorer: LiveScorer, samples: Samples) -> None:
        offset = self._offset
        for reading in scorer.feed(samples):
            speech = tuple((start + offset, end + offset) for start, end in reading.speech)
            self.read.emit(replace(reading, time=reading.time + offset, speech=speech))
