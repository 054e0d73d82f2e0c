"""Managing the encoders' weights on this machine."""

from pathlib import Path

from engine.encoders.registry import DEFAULT_ENCODER, find_encoder
from engine.files import PathLike
from engine.progress import Progress, ignore_progress


def weights_ready(name: str = DEFAULT_ENCODER) -> bool:
    return find_encoder(name).is_prepared()


def fetch_weights(name: str = DEFAULT_ENCODER, progress: Progress = ignore_progress) -> None:
    """Download an encoder from its publisher, unless it is here already."""
    find_encoder(name).prepare(progress)


def add_weights(name: str, path: PathLike, progress: Progress = ignore_progress) -> None:
    """Take an encoder's published file from this machine, for use with no network."""
    encoder = find_encoder(name)
    encoder.weights.add(Path(path))
    encoder.prepare(progress)
