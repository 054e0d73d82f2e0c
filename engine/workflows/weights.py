"""Managing published models' weights on this machine."""

from pathlib import Path

from engine.encoders.registry import DEFAULT_ENCODER, find_published_model
from engine.files import PathLike
from engine.progress import Progress, ignore_progress


def weights_ready(name: str = DEFAULT_ENCODER) -> bool:
    return find_published_model(name).is_prepared()


def fetch_weights(name: str = DEFAULT_ENCODER, progress: Progress = ignore_progress) -> None:
    """Download a model from its publisher, unless it is here already."""
    find_published_model(name).prepare(progress)


def add_weights(name: str, path: PathLike, progress: Progress = ignore_progress) -> None:
    """Take a model's published files from this machine, for use with no network."""
    model = find_published_model(name)
    model.weights.add(Path(path))
    model.prepare(progress)
