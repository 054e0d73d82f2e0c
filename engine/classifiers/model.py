"""A trained model, and its file: safetensors, with the recipe and the card as JSON metadata."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, ValidationError, field_validator

from engine.classifiers.examples import AnyFeatures, as_votes
from engine.classifiers.features import features_of, layout_of
from engine.classifiers.frames import Frames
from engine.classifiers.protocol import Features, Parameters, Settings
from engine.classifiers.recipe import Recipe, first_fault
from engine.classifiers.recipe_files import check_format
from engine.classifiers.trial import Trial
from engine.encoders.embedded import EmbeddedSpeech
from engine.errors import VoxlensError
from engine.evaluation.target import Target, TargetKind
from engine.files import PathLike, replacing
from engine.limits import LARGEST_MODEL, LARGEST_MODEL_HEADER, MOST_CLASSES
from resources import RESOURCES

MODEL_FORMAT = 1
STARTER = RESOURCES / "models" / "starter.voxmodel"
_METADATA_KEY = "voxlens"
_CLASS_COUNTS = {
    TargetKind.BINARY: range(2, 3),
    TargetKind.CLASSES: range(2, MOST_CLASSES + 1),
    TargetKind.NUMBER: range(1),
}
_HEARD = "heard"
_HEAD = "head."
_DAMAGE = (
    safetensors.SafetensorError,
    OSError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
)


class Card(Settings):
    """What a model is and what it learnt from. It names no participant."""

    format: int = MODEL_FORMAT
    name: str
    notice: str
    """Shown wherever its score is."""
    target: Target
    needs_baseline: bool
    recipe: Recipe
    encoder_identities: tuple[str, ...]
    cohorts: tuple[str, ...]
    speakers: int
    recordings: int
    excluded: dict[str, int]
    """How many rows were left out, by reason."""
    voxlens_version: str
    trial: Trial | None = None
    score_spread: NonNegativeFloat | None = None
    """Of the log odds between windows of one unseen speaker of the negative class."""

    @field_validator("target")
    @classmethod
    def _with_classes_of_its_kind(cls, target: Target) -> Target:
        if len(target.classes) not in _CLASS_COUNTS[target.kind]:
            raise ValueError("it has the wrong number of classes")
        return target


@dataclass(frozen=True)
class Model:
    card: Card
    parameters: Parameters
    heard: NDArray[np.uint64]
    """The `file_marks` of its training files, so that it is never tested on them."""
    left_out: tuple[tuple[str, str], ...] = ()
    """Each file that training left out, with the reason. Never saved: names can identify."""

    @property
    def name(self) -> str:
        return self.card.name

    def score(self, features: AnyFeatures) -> NDArray[np.float64]:
        recipe, target = self.card.recipe, self.card.target
        scores = recipe.head.predict(self.parameters, features, target, layout_of(recipe))
        return as_votes(scores, target) if recipe.aggregate == "vote" else scores

    def features(self, speech: EmbeddedSpeech, calm: Features | None) -> Features | Frames:
        """What `score` takes. `calm` is the baseline's mean, which not every model needs."""
        assert calm is not None or not self.card.needs_baseline
        return features_of(self.card.recipe, speech, calm if self.card.needs_baseline else None)


Scorer = Recipe | Model
"""A method to train on each fold, or a finished model."""


def recipe_of(scorer: Scorer) -> Recipe:
    return scorer.card.recipe if isinstance(scorer, Model) else scorer


def file_marks(checksums: Iterable[bytes]) -> NDArray[np.uint64]:
    return np.array([int.from_bytes(checksum[:8]) for checksum in checksums], dtype=np.uint64)


def model_bytes(model: Model) -> bytes:
    # safetensors writes an array's memory as it lies, whatever its strides.
    arrays = {_HEAD + name: np.asarray(each, order="C") for name, each in model.parameters.items()}
    return safetensors.numpy.save(
        {**arrays, _HEARD: model.heard}, {_METADATA_KEY: model.card.model_dump_json()}
    )


def save_model(model: Model, path: PathLike) -> None:
    with replacing(Path(path)) as draft:
        draft.write_bytes(model_bytes(model))


def load_model(source: "PathLike | Model | None" = None) -> Model:
    """A model file, or the starter for None or the word `starter`."""
    if isinstance(source, Model):
        return source
    path = STARTER if source is None or str(source) == "starter" else Path(source)
    if not path.is_file():
        raise VoxlensError(f"{path}: There is no such model file. Check its path.")
    try:
        return _read(path)
    except ValidationError as error:
        raise _unreadable(path, first_fault(error)) from error
    except _DAMAGE as error:
        raise _unreadable(path, "it is damaged, or another kind of file") from error


def model_files(source: "PathLike | Model | None") -> list[Path]:
    """The file that `load_model` was given, if any, which no output may replace."""
    return [] if isinstance(source, Model | None) else [Path(source)]


def _read(path: Path) -> Model:
    _check_size(path)
    with safetensors.safe_open(path, "numpy") as file:
        metadata = dict(json.loads(file.metadata()[_METADATA_KEY]))
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    check_format(path, metadata.get("format"), MODEL_FORMAT)
    card = Card.model_validate(metadata)
    encoders = card.recipe.find_encoders()
    if card.encoder_identities != tuple(encoder.identity for encoder in encoders):
        raise _unreadable(path, "it was trained on another version of its encoder")
    heard = arrays.pop(_HEARD)
    model = Model(card, {name.removeprefix(_HEAD): array for name, array in arrays.items()}, heard)
    _check_weights(model)
    return model


def _check_size(path: Path) -> None:
    with path.open("rb") as file:
        header, size = int.from_bytes(file.read(8), "little"), path.stat().st_size
    if size > LARGEST_MODEL:
        raise _unreadable(path, f"it is over {LARGEST_MODEL // 10**9} GB")
    if LARGEST_MODEL_HEADER < header <= size:
        raise _unreadable(path, f"its card and header are over {LARGEST_MODEL_HEADER // 10**6} MB")


def _check_weights(model: Model) -> None:
    """A head raises on arrays of the wrong shape, so trying it checks them."""
    if model.heard.dtype != np.uint64 or model.heard.ndim != 1:
        raise ValueError("the marks of its training files are damaged")
    recipe, layout = model.card.recipe, layout_of(model.card.recipe)
    silence = np.zeros((2, layout.width), dtype=np.float32)
    features = Frames.single(silence) if layout.frames else silence
    scores = recipe.head.predict(model.parameters, features, model.card.target, layout)
    if not np.isfinite(scores).all():
        raise ValueError("the weights are not numbers")


def _unreadable(path: Path, cause: str) -> VoxlensError:
    return VoxlensError(
        f"{path}: This is not a model that Voxlens can use: {cause}. "
        "Give a file that `voxlens train` wrote."
    )
