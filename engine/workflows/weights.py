"""Managing models' weights on this machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.encoders.packs.kinds import Packable
from engine.encoders.registry import (
    DEFAULT_ENCODER,
    PUBLISHED_MODELS,
    TRANSCRIBERS,
    encoder_name,
    find_published_model,
)
from engine.encoders.sources.drafts import sweep_drafts
from engine.encoders.sources.included import Included
from engine.encoders.sources.own_checkpoints import FOLDER, fetched_from_hub, folders_from_packs
from engine.encoders.weights import Need
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress

_STATES = {"download": "not downloaded", "file": "needs a file", "extra": "needs an extra"}


@dataclass(frozen=True)
class WeightsEntry:
    name: str
    kind: Literal["encoder", "transcriber"]
    description: str
    size: int
    """In bytes; 0 where there is nothing to get, or the size is not known."""
    licence: str
    state: str
    """ready, downloaded (and converted at its first use), or one of `_STATES`."""
    needs: str
    """What to do before it can run, or nothing."""
    can_get: bool
    """Whether `fetch_weights` has work to do, and can do it unaided."""
    can_add: bool
    """Whether `add_weights` takes a file or folder for it."""
    can_pack: bool
    """Whether it can go in a model pack now, if need be after a download."""

    @property
    def ready(self) -> bool:
        return self.state == "ready"

    @property
    def size_text(self) -> str:
        return f"{self.size / 1e6:,.0f} MB" if self.size else ""


def list_weights() -> list[WeightsEntry]:
    """Every encoder and transcriber, and what came from `hub:` or in a pack. It uses no network.

    It also deletes whatever a cancelled download left.
    """
    sweep_drafts()
    names = [*PUBLISHED_MODELS, *(each.name for each in fetched_from_hub()), *folders_from_packs()]
    return [describe_weights(name) for name in names]


def describe_weights(name: str) -> WeightsEntry:
    """Of any name that a recipe may give. It uses no network."""
    model = find_published_model(name)
    weights, need = model.weights, model.weights.need()
    try:
        ready, description, size = model.is_prepared(), model.description, weights.size
    except VoxlensError as error:
        ready, description, size = False, "", 0
        need = need or Need("file", str(error))
    transcribes = weights.name in TRANSCRIBERS
    return WeightsEntry(
        name=weights.name if transcribes else encoder_name(name),
        kind="transcriber" if transcribes else "encoder",
        description=description,
        size=size,
        licence=weights.licence,
        state="ready" if ready else _STATES[need.kind] if need else "downloaded",
        needs=need.remedy if need and not ready else "",
        can_get=not ready and (not need or need.kind == "download"),
        can_add=not isinstance(weights, Included) and not weights.name.startswith(FOLDER),
        can_pack=isinstance(weights, Packable) and (not need or need.kind == "download"),
    )


def fetch_weights(name: str = DEFAULT_ENCODER, progress: Progress = ignore_progress) -> None:
    """Download a model from its publisher, unless it is here already."""
    find_published_model(name).prepare(progress)


def add_weights(name: str, path: PathLike, progress: Progress = ignore_progress) -> None:
    """Take a model's published files from this machine, for use with no network."""
    model = find_published_model(name)
    progress(f"Checking the files for {model.weights.name}", 0, 0)
    model.weights.add(Path(path))
    model.prepare(progress)
