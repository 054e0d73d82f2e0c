"""What both ways of training an encoder do around the loop: check, record, and resume."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.audio.samples import SPEECH_RATE
from engine.classifiers.model import file_marks
from engine.encoders.protocol import Encoder, heard_by
from engine.encoders.registry import find_encoder
from engine.encoders.training import folder
from engine.encoders.training.added import AddedCheckpoint
from engine.encoders.training.clips import Split
from engine.encoders.training.folder import Options, TrainingRecord
from engine.errors import VoxlensError
from engine.progress import Progress
from engine.study.recordings import Recording
from engine.study.store.study import is_study, open_study
from engine.workflows.encoder_training.speech import TrainingSpeech

if TYPE_CHECKING:
    from engine.encoders.training.lesson import Lesson

_LIMITS = {
    "epochs": (1, 10_000),
    "batch-size": (2, 4096),
    "learning-rate": (1e-9, 1),
    "validation": (0, 0.5),
    "alpha": (0, 1000),
    "seed": (0, 2**63 - 1),
}


@dataclass(frozen=True)
class TrainedEncoder:
    folder: Path
    record: TrainingRecord
    left_out: tuple[tuple[str, str], ...]
    """Each recording, with the reason."""

    @property
    def name(self) -> str:
        """For a recipe's encoders."""
        return f"folder:{self.folder}"

    def can_be(self, name: str) -> bool:
        """Whether it is what a paper's recipe means by this name."""
        weights = find_encoder(name).weights
        return isinstance(weights, AddedCheckpoint) and weights.suits(self.record.options)


@dataclass(frozen=True)
class Request:
    command: str
    options: Options
    """All that the result depends on besides the speech, named as in the command."""
    out: Path
    checkpoint_minutes: float
    progress: Progress

    def check(self, sources: Iterable[Path]) -> None:
        for name, (low, high) in _LIMITS.items():
            if not low <= float(value := self.options.get(name, low)) <= high:
                raise VoxlensError(f"--{name} cannot be {value}. Give from {low} to {high}.")
        if math.isnan(self.checkpoint_minutes) or self.checkpoint_minutes < 0:
            raise VoxlensError("Give 0 or more minutes between checkpoints.")
        folder.check_folder(self.out, self.command, self.options)
        # A study must record the encoder, for when someone withdraws. Find out now.
        for source in filter(is_study, sources):
            open_study(source).close()

    def run(
        self,
        build: "Callable[[], Lesson]",
        description: str,
        speech: TrainingSpeech,
        split: Split,
        teacher: Encoder | None,
    ) -> TrainedEncoder:
        """What `teacher` had learnt from counts as heard too."""
        from engine.encoders.training.loop import Schedule, train_encoder

        planned = self._record(description, speech, split)
        with folder.claimed(self.out, planned) as record:
            if not (record.history and (self.out / folder.WEIGHTS).exists()):
                marks = file_marks(clip.checksum for clip in speech.clips)
                inherited = heard_by(teacher)
                folder.write_heard(self.out, np.concatenate([marks, inherited]))
                self._tell_studies(speech.used, record)
                epochs, seed = int(self.options["epochs"]), int(self.options["seed"])
                schedule = Schedule(epochs, seed, 60 * self.checkpoint_minutes)
                end = train_encoder(build, split, schedule, self.out, self.progress)
                outcome = {"history": end.history, "kept_epoch": end.kept_epoch}
                record = TrainingRecord.model_validate(record.model_dump() | outcome)
                folder.write_record(self.out, record)
            (self.out / folder.CHECKPOINT).unlink(missing_ok=True)
        return TrainedEncoder(self.out, record, tuple(speech.left_out))

    def _record(self, description: str, speech: TrainingSpeech, split: Split) -> TrainingRecord:
        sides = [
            [(*c.content, c.label) for c in side] for side in (split.training, split.validation)
        ]
        speakers = {clip.speaker for clip in speech.clips}
        return TrainingRecord(
            command=self.command,
            description=description,
            options=self.options,
            speech=hashlib.sha256(json.dumps(sides).encode()).hexdigest(),
            clips=len(speech.clips),
            seconds=round(sum(clip.span.length for clip in speech.clips) / SPEECH_RATE, 1),
            speakers=0 if "" in speakers else len(speakers),
            validation_clips=len(split.validation),
            validation_speakers=len({clip.speaker for clip in split.validation}),
        )

    def _tell_studies(self, used: list[Recording], record: TrainingRecord) -> None:
        """At the start, as checkpoints have learnt from people too. It holds no weights."""
        people = defaultdict(set)
        for recording in used:
            people[recording.table].add(recording.speaker)
        name = f"folder:{self.out.absolute()}"
        for path in filter(is_study, filter(None, people)):
            with open_study(path) as study:
                same = [o for o in study.outputs.all() if o.name == name and not o.outdated]
                if not any(people[path] <= {*study.outputs.participants(o)} for o in same):
                    study.outputs.add("model", name, record.description, b"", people[path])
