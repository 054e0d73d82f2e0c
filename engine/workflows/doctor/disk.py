"""Whether Voxlens can write in its folders, and has room."""

import os
import secrets
import shutil
from pathlib import Path

from engine.locations import cache_folder, library_folder, log_folder, weights_folder
from engine.workflows.doctor.results import Check, Status

LEAST_FREE = 200_000_000
AMPLE = 2_000_000_000
"""About four hours of takes."""


def check_disk() -> list[Check]:
    return [
        _check("Cache", cache_folder(), "VOXLENS_CACHE"),
        _check("Weights", weights_folder(), "VOXLENS_WEIGHTS"),
        _check("Models", library_folder(), "VOXLENS_MODELS"),
        _check("Log", log_folder(), "VOXLENS_LOGS"),
    ]


def _check(name: str, folder: Path, variable: str) -> Check:
    """A folder that Voxlens has not needed yet is judged by the one that it would be made in."""
    nearest = next(filter(os.path.lexists, [folder, *folder.absolute().parents]), folder)
    elsewhere = f"or set {variable} to another folder."
    # Not by tempfile, which on Windows tries for hours where it may not write.
    trial = nearest / f".voxlens-{secrets.token_hex(4)}"
    try:
        free = shutil.disk_usage(nearest).free
        if free >= LEAST_FREE:
            trial.write_bytes(b"trial")
            trial.unlink()
    except OSError as error:
        finding = f"Voxlens cannot write in {folder}: {error.strerror}."
        return Check(name, "problem", finding, f"Get the right to write in {nearest}, {elsewhere}")
    finding = f"{free / 1e9:,.1f} GB free in {folder}"
    if free >= AMPLE:
        return Check(name, "ok", finding)
    status: Status = "problem" if free < LEAST_FREE else "note"
    return Check(name, status, finding, f"Make room on that disk, {elsewhere}")
