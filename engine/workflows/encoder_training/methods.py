"""Pre-training and fine-tuning encoders. After an interruption, the same call resumes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.encoders.layered import LayeredEncoder
from engine.encoders.networks.architectures import Wav2VecShape
from engine.encoders.networks.byols_shape import ByolsShape
from engine.encoders.networks.byols_spectra import log_mel
from engine.encoders.registry import find_encoder
from engine.encoders.sources.own_checkpoints import FolderCheckpoint
from engine.encoders.training.clips import Clip
from engine.encoders.training.folder import FINETUNED, PRETRAINED, Options
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.study.recordings import Columns, Inputs, as_paths, gather_recordings
from engine.workflows.encoder_training.features import StandardFeatures
from engine.workflows.encoder_training.run import Request, TrainedEncoder
from engine.workflows.encoder_training.speech import find_clips, split_by_speaker
from engine.workflows.listening.heard_cohort import read_recorded_cohort

if TYPE_CHECKING:
    from engine.encoders.training.lesson import Lesson

_CLIPS_FOR_SCALE = 256


def pretrain(
    inputs: Inputs,
    *,
    out: PathLike,
    alpha: float = 1.0,
    features: str = "compare",
    small: bool = False,
    epochs: int = 100,
    batch_size: int = 256,
    learning_rate: float = 3e-4,
    validation: float = 0.1,
    checkpoint_minutes: float = 5.0,
    file_column: str = "file",
    speaker_column: str = "speaker",
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> TrainedEncoder:
    """Train a Hybrid BYOL-S/CvT from scratch. It needs no labels.

    `alpha` weights the supervision by the encoder `features`, and with 0 there is none.
    `validation` is the share of the speakers to hold out.
    """
    options = _options(epochs, batch_size, learning_rate, validation, seed) | {"alpha": alpha}
    options["size"] = "small" if small else "full"
    teacher = find_encoder(features) if alpha > 0 else None
    if teacher:
        if (need := teacher.weights.need()) and need.kind == "extra":
            raise VoxlensError(
                f"--alpha {alpha:g} needs the {teacher.weights.name} features. {need.remedy} "
                "Or give --features voice-measures, or --alpha 0, which need no extra."
            )
        teacher.prepare(progress)
        options["features"] = teacher.identity
    request = Request(PRETRAINED, options, Path(out), checkpoint_minutes, progress)
    request.check(as_paths(inputs))
    recordings = gather_recordings(inputs, Columns(file_column, speaker_column))
    speech = find_clips(recordings, [0] * len(recordings), progress)
    split = split_by_speaker(speech.clips, validation, seed)

    def build() -> "Lesson":
        from engine.encoders.training.pretraining import Pretraining, Supervision

        supervision = None
        if teacher:
            caches = {each.path: each.cache for each in speech.used}
            scaled = StandardFeatures(teacher, split, caches, progress)
            supervision = Supervision(alpha, teacher.width, scaled)
        return Pretraining(
            _shape_for(split.training, small), supervision, batch_size, learning_rate
        )

    guided = f"supervised by {teacher.weights.name} with alpha {alpha:g}" if teacher else ""
    description = (
        f"a {'small ' * small}BYOL-S/CvT pre-trained locally on {len(split.training):,} clips"
        f"{guided and ', '}{guided}"
    )
    return request.run(build, description, speech, split, teacher)


def finetune(
    table: PathLike,
    *,
    target: str,
    out: PathLike,
    encoder: str = "hubert-base",
    epochs: int = 50,
    batch_size: int = 16,
    learning_rate: float = 3e-5,
    validation: float = 0.1,
    checkpoint_minutes: float = 5.0,
    positive: str | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> TrainedEncoder:
    """Train every layer of a HuBERT, wav2vec2 or WavLM on a table's classes.

    The epoch with the best UAR on the `validation` share of the speakers is kept.
    """
    cohort, listed = read_recorded_cohort(
        table, Columns(file_column, speaker_column), target, positive
    )
    classes = cohort.target.classes
    if not classes:
        raise VoxlensError(f"{table}: {target!r} is an amount. Fine-tune on a column of classes.")
    base, shape = _base(encoder, progress)
    options = _options(epochs, batch_size, learning_rate, validation, seed)
    options |= {"encoder": base.weights.identity, "classes": ", ".join(classes)}
    request = Request(FINETUNED, options, Path(out), checkpoint_minutes, progress)
    request.check([Path(table)])
    weights = base.weights.fetch(progress)
    labels = cohort.labels[cohort.kept].astype(int).tolist()
    speech = find_clips([listed[row] for row in cohort.kept], labels, progress)
    speech.left_out.extend(
        cohort.exclusions()[["file", "reason"]].itertuples(index=False, name=None)
    )
    split = split_by_speaker(speech.clips, validation, seed)
    counts = np.bincount([clip.label for clip in split.training], minlength=len(classes)).tolist()
    if 0 in counts:
        raise VoxlensError(
            f"{table}: No training speaker has speech of the class {classes[counts.index(0)]!r}. "
            "Add some, leave those rows blank, or hold out others with --seed."
        )

    def build() -> "Lesson":
        from engine.encoders.training.finetuning import Finetuning

        progress(f"Loading {base.weights.name}", 0, 0)
        return Finetuning(weights, shape, counts, batch_size, learning_rate)

    description = (
        f"a {shape.model_type} ({base.weights.repository}) fine-tuned locally on "
        f"{cohort.target.name}, with {len(split.training):,} clips"
    )
    return request.run(build, description, speech, split, base)


def _options(epochs: int, batch_size: int, rate: float, validation: float, seed: int) -> Options:
    return {
        "epochs": epochs,
        "batch-size": batch_size,
        "learning-rate": rate,
        "validation": validation,
        "seed": seed,
    }


def _base(name: str, progress: Progress) -> tuple[LayeredEncoder, Wav2VecShape]:
    base = find_encoder(name)
    if isinstance(base, LayeredEncoder) and "@" not in name.removeprefix(base.weights.name):
        # A hub model's shape is known only once it is here.
        if isinstance(base.weights, FolderCheckpoint):
            base.weights.fetch(progress)
        if isinstance(shape := base.weights.shape, Wav2VecShape):
            return base, shape
    raise VoxlensError(
        f"{name} cannot be fine-tuned. Choose a whole HuBERT, wav2vec2 or WavLM: hubert-base, "
        "wav2vec2-base, wavlm-base, hub:ORG/NAME or folder:PATH."
    )


def _shape_for(clips: Sequence[Clip], small: bool) -> ByolsShape:
    """Its input is scaled by a sample of the training speech."""
    sample = clips[:: len(clips) // _CLIPS_FOR_SCALE + 1]
    values = np.hstack([log_mel(clip.read().samples) for clip in sample], dtype=np.float64)
    mean, deviation = round(values.mean(), 4), round(values.std(), 4)
    return ByolsShape(size="small" if small else "full", mean=mean, deviation=deviation)
