"""Downloading a model that has no pinned checksum: its settings and weights, and nothing else."""

import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from engine.encoders.sources.downloads import MEGABYTE, cause_of, download
from engine.encoders.sources.model_folder import (
    CONFIG,
    PREPROCESSOR,
    WEIGHT_NAMES,
    ModelFolder,
    shard_names,
)
from engine.encoders.training.folder import HEARD
from engine.encoders.weights import OR_A_PACK, sha256_of
from engine.errors import MissingWeightsError, VoxlensError
from engine.progress import Progress

if TYPE_CHECKING:
    from huggingface_hub import HfFileMetadata


def download_model(repository: str, folder: Path, progress: Progress) -> None:
    progress(f"Looking up {repository}", 0, 0)
    try:
        _download_model(repository, folder, progress)
    except VoxlensError as error:
        # The folder is a draft, which the user will never see.
        raise type(error)(str(error).replace(str(folder), repository)) from error
    except Exception as error:
        raise MissingWeightsError(
            f"{repository} is not on this machine, and its download failed: {cause_of(error)}. "
            f"Check the name and the connection. Or fetch https://huggingface.co/{repository} "
            f"some other way, then run: voxlens models add hub:{repository} FOLDER. {OR_A_PACK}"
        ) from error
    # The hub's notes on what it fetched.
    shutil.rmtree(folder / ".cache", ignore_errors=True)


def _download_model(repository: str, folder: Path, progress: Progress) -> None:
    config = _listing(repository, "main", CONFIG)
    if not config:
        raise VoxlensError(f"{repository} has no {CONFIG}. Choose a model saved by transformers.")
    # One commit for every file, even if the publisher pushes another meanwhile.
    revision = config.commit_hash or "main"

    def get(name: str) -> bool:
        listing = _listing(repository, revision, name)
        if not listing:
            return False
        total = (listing.size or 0) // MEGABYTE

        def report(done: int) -> None:
            if total:
                progress(f"Downloading {repository}/{name} (MB)", min(done, total), total)

        report(0)
        file = download(repository, revision, name, folder, report)
        # The hub lists a large file under its SHA-256.
        if re.fullmatch("[0-9a-f]{64}", listing.etag or "") and sha256_of(file) != listing.etag:
            raise VoxlensError(f"{file} was damaged on its way: its checksum differs. Try again.")
        return True

    get(CONFIG)
    get(PREPROCESSOR)
    # Another kind of model is refused before its gigabytes are fetched.
    ModelFolder(folder).shape()
    get(HEARD)
    weights = next(filter(get, WEIGHT_NAMES), "")
    shards = shard_names(folder / weights) if weights.endswith(".json") else []
    if not weights or not all(map(get, shards)):
        raise VoxlensError(f"{repository} has no weights for torch. Choose another model.")


def _listing(repository: str, revision: str, name: str) -> "HfFileMetadata | None":
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        return get_hf_file_metadata(hf_hub_url(repository, name, revision=revision), token=False)
    except RemoteEntryNotFoundError:
        return None
