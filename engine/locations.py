"""Where Voxlens keeps things on this machine."""

import os
from pathlib import Path

import platformdirs

STUDY_FILE = "study.sqlite"
"""What makes a folder a study."""


def cache_folder() -> Path:
    return Path(
        os.environ.get("VOXLENS_CACHE") or platformdirs.user_cache_dir("voxlens", appauthor=False)
    )


def weights_folder() -> Path:
    return Path(
        os.environ.get("VOXLENS_WEIGHTS")
        or platformdirs.user_data_path("voxlens", appauthor=False) / "weights"
    )


def library_folder() -> Path:
    """Of the models that this user has imported."""
    return Path(
        os.environ.get("VOXLENS_MODELS")
        or platformdirs.user_data_path("voxlens", appauthor=False) / "models"
    )


def shares_folder() -> Path:
    """Of the network shares from which this user has linked audio."""
    return platformdirs.user_data_path("voxlens", appauthor=False) / "shares"
