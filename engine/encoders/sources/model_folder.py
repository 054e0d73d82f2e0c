"""Reading a folder as transformers saves a model: its settings, and which files are its weights."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.encoders.networks.architectures import Shape, Wav2VecShape, WhisperShape
from engine.encoders.weights import sha256_of
from engine.errors import VoxlensError
from engine.text import read_text

CONFIG, PREPROCESSOR = "config.json", "preprocessor_config.json"
WEIGHT_NAMES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
"""In order of preference."""
_FAMILIES: dict[str, type[Shape]] = {
    "whisper": WhisperShape,
    **dict.fromkeys(("wav2vec2", "hubert", "wavlm"), Wav2VecShape),
}
_MOST_SETTINGS_BYTES = 10_000_000


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @property
    def weights(self) -> Path | None:
        return next((file for name in WEIGHT_NAMES if (file := self.path / name).is_file()), None)

    def is_whole(self) -> bool:
        # Unlike Path's, it does not raise where someone's recipe names a folder closed to us.
        return os.path.isfile(self.path / CONFIG) and self.weights is not None  # noqa: PTH113

    def files(self) -> list[Path]:
        """Those that Voxlens reads."""
        weights = [self.weights, *weight_files(self.weights)] if self.weights else []
        named = dict.fromkeys([self.path / CONFIG, self.path / PREPROCESSOR, *weights])
        return [file for file in named if file.is_file()]

    def shape(self) -> Shape:
        config, preprocessor = self.path / CONFIG, self.path / PREPROCESSOR
        settings = _settings(config)
        family = _FAMILIES.get(str(settings.get("model_type")))
        if not family:
            raise VoxlensError(
                f"{config}: This model is a {str(settings.get('model_type'))[:40]!r}. "
                "Choose a Whisper, wav2vec2, HuBERT or WavLM."
            )
        try:
            return family.model_validate(
                (_settings(preprocessor) if preprocessor.is_file() else {}) | settings
            )
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, ")])
            raise VoxlensError(
                f"{config}: Voxlens cannot build this model: {cause}. Choose another."
            ) from error

    def checksum(self) -> str:
        """Of the weights and of the settings that matter, wherever the folder lies."""
        files = weight_files(self.weights) if self.weights else []
        parts = list(map(file_checksum, files))
        settings = self.shape().model_dump(exclude_defaults=True)
        return hashlib.sha256(json.dumps([parts, settings], sort_keys=True).encode()).hexdigest()


def weight_files(weights: Path) -> list[Path]:
    """The file itself, or the shards that an index names."""
    if weights.suffix != ".json":
        return [weights]
    shards = [weights.with_name(name) for name in shard_names(weights)]
    if lacking := [shard for shard in shards if not shard.is_file()]:
        raise VoxlensError(f"{lacking[0]}: There is no such file. Get the whole model again.")
    return shards


def shard_names(index: Path) -> list[str]:
    places = _settings(index).get("weight_map")
    names = sorted(set(map(str, places.values()))) if isinstance(places, dict) else []
    beside = all(
        name.endswith((".safetensors", ".bin")) and not {*"/\\:"} & {*name} for name in names
    )
    if not names or not beside:
        raise VoxlensError(f"{index}: This does not name files beside it. Get the model again.")
    return names


def _settings(file: Path) -> dict[str, Any]:
    try:
        small = file.stat().st_size <= _MOST_SETTINGS_BYTES
        settings = json.loads(read_text(file)) if small else None
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict):
        raise VoxlensError(f"{file}: These are not a model's settings. Get the model again.")
    return settings


def file_checksum(file: Path) -> str:
    """Gigabytes are read once, and again only if the file has been written or replaced."""
    stat = file.stat()
    # An archive or a copy can keep the time of modification, and retraining keeps the size.
    return _checksum(file, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@lru_cache(maxsize=64)
def _checksum(file: Path, state: tuple[int, ...]) -> str:
    try:
        return sha256_of(file)
    except OSError as error:
        raise VoxlensError(f"{file}: {error.strerror}. Check that you may read it.") from error
