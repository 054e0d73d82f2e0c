"""The one training loop. Each step's chance depends on the seed and the step's number alone."""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from engine.encoders.device import best_device
from engine.encoders.training.checkpoints import Position, Run, write_tensors
from engine.encoders.training.clips import Clip, Split
from engine.encoders.training.folder import CHECKPOINT, WEIGHTS
from engine.encoders.training.lesson import Batch, Figures, Lesson
from engine.errors import VoxlensError
from engine.parallel import map_on_cores
from engine.progress import Progress

_ORDER, _LOADING, _DROPOUT, _VALIDATION = range(4)
_LONGEST_GRADIENT = 1.0


@dataclass(frozen=True)
class Schedule:
    epochs: int
    seed: int
    checkpoint_s: float
    """The most work that an interruption may cost."""

    def random(self, purpose: int, number: int) -> Generator:
        return np.random.default_rng([self.seed, purpose, number])


def train_encoder(
    build: Callable[[], Lesson], split: Split, schedule: Schedule, folder: Path, progress: Progress
) -> Position:
    """Start, or carry on from the folder's checkpoint, and write the encoder there."""
    with _repeatable():
        torch.manual_seed(schedule.seed)
        lesson = build()
        try:
            trainer = _Trainer(lesson.to(best_device()), split, schedule, folder, progress)
            run = trainer.finish()
        except torch.OutOfMemoryError as error:
            raise VoxlensError(
                "The GPU ran out of memory. Give a smaller --batch-size, and a new folder."
            ) from error
    write_tensors(run.best or lesson.encoder.state_dict(), folder / WEIGHTS, {"format": "pt"})
    lesson.write_settings(folder)
    return run.position


class _Trainer:
    def __init__(
        self, lesson: Lesson, split: Split, schedule: Schedule, folder: Path, progress: Progress
    ) -> None:
        self._lesson, self._split, self._schedule = lesson, split, schedule
        self._file, self._progress = folder / CHECKPOINT, progress
        self._run = Run(lesson, torch.optim.AdamW(lesson.parameter_groups()))
        self._rates = [group["lr"] for group in self._run.optimiser.param_groups]
        self._saved_at = time.monotonic()

    def finish(self) -> Run:
        if self._file.exists():
            self._progress("Resuming from the last checkpoint", 0, 0)
            self._run.restore(self._file)
        else:
            self._run.position.history.append({"epoch": 0} | self._validate("Before training"))
        for epoch in range(len(self._run.position.history), self._schedule.epochs + 1):
            self._train(epoch)
        return self._run

    def _train(self, epoch: int) -> None:
        lesson, schedule, position = self._lesson, self._schedule, self._run.position
        batches = lesson.batches(self._split.training, schedule.random(_ORDER, epoch))
        before = (epoch - 1) * len(batches)
        stage = f"Epoch {epoch} of {schedule.epochs}{_in_words(position.history[-1])}"
        lesson.train()
        self._progress(stage, position.steps - before, len(batches))
        for batch in self._loaded(batches[position.steps - before :], _LOADING, position.steps):
            position.epoch_loss += self._step(batch, schedule.epochs * len(batches))
            position.steps += 1
            if time.monotonic() - self._saved_at >= schedule.checkpoint_s:
                self._save()
            self._progress(stage, position.steps - before, len(batches))
        figures = {"epoch": epoch, "training_loss": position.epoch_loss / len(batches)}
        position.history.append(figures | self._validate(f"After epoch {epoch}"))
        position.epoch_loss = 0.0
        self._keep_if_best(epoch)
        self._save()

    def _step(self, batch: Batch, steps: int) -> float:
        optimiser, step = self._run.optimiser, self._run.position.steps
        for group, rate in zip(optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * self._lesson.rate((step + 0.5) / steps)
        torch.manual_seed(self._schedule.random(_DROPOUT, step).integers(1 << 62))
        loss = self._lesson.loss(batch)
        loss.backward()
        length = torch.nn.utils.clip_grad_norm_(self._lesson.parameters(), _LONGEST_GRADIENT)
        if not math.isfinite(loss.item() + length.item()):
            raise VoxlensError(
                f"Training diverged at step {step + 1}. "
                "Give a lower --learning-rate, and a new folder."
            )
        optimiser.step()
        optimiser.zero_grad()
        self._lesson.after_step()
        return loss.item()

    def _validate(self, moment: str) -> Figures:
        """With the same draws every time, so that epochs can be compared."""
        lesson, clips = self._lesson.eval(), self._split.validation
        if not clips:
            return {}
        batches = lesson.validation_batches(clips, self._schedule.random(_ORDER, 0))
        observed = []
        with torch.no_grad():
            for done, batch in enumerate(self._loaded(batches, _VALIDATION, 0)):
                self._progress(f"{moment}: hearing the validation speakers", done, len(batches))
                observed.append({name: x.cpu() for name, x in lesson.observe(batch).items()})
        joined = {name: torch.cat([each[name] for each in observed]) for name in observed[0]}
        return lesson.figures(joined)

    def _keep_if_best(self, epoch: int) -> None:
        run, name = self._run, self._lesson.chosen_by
        history, kept = run.position.history, run.position.kept_epoch
        if not (name and self._split.validation):
            run.position.kept_epoch = epoch
        elif not kept or history[epoch][name] >= history[kept][name]:
            run.position.kept_epoch = epoch
            state = self._lesson.encoder.state_dict()
            run.best = {key: tensor.to("cpu", copy=True) for key, tensor in state.items()}

    def _loaded(self, batches: Sequence[list[Clip]], purpose: int, first: int) -> Iterator[Batch]:
        def load(at: int) -> Batch:
            return self._lesson.load(batches[at], self._schedule.random(purpose, first + at))

        for batch in map_on_cores(load, range(len(batches))):
            yield {name: tensor.to(best_device()) for name, tensor in batch.items()}

    def _save(self) -> None:
        self._run.save(self._file)
        self._saved_at = time.monotonic()


def _in_words(figures: Figures) -> str:
    parts = [f"{name.replace('_', ' ')} {x:.3f}" for name, x in figures.items() if name != "epoch"]
    return f" (so far: {', '.join(parts)})" if parts else ""


@contextmanager
def _repeatable() -> Iterator[None]:
    """The caller's random numbers and settings come back as they were."""
    on_gpu = best_device() == "cuda"
    strict = torch.are_deterministic_algorithms_enabled()
    if on_gpu and not strict:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        with torch.random.fork_rng(devices=[torch.cuda.current_device()] if on_gpu else []):
            yield
    finally:
        if on_gpu and not strict:
            torch.use_deterministic_algorithms(False)
