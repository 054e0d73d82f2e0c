"""Opening the manual, the licences and the log, wherever this Voxlens keeps them."""

from contextlib import suppress
from importlib.metadata import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from desktop_app.widgets.banner import Banner
from engine.locations import installed_folder, log_folder
from resources import RESOURCES


def open_manual(banner: Banner) -> None:
    places = [installed_folder() / "manual" / "index.html", *_in_checkout("docs")]
    otherwise = (
        "This Voxlens came without its manual, which is the folder docs in its source and comes "
        "with each installer. In a terminal, voxlens --help lists every command."
    )
    _open_first(places, banner, otherwise)


def open_licences(banner: Banner) -> None:
    installed = installed_folder() / "licences"
    own = [Path(str(each.locate())) for each in files("voxlens") or [] if each.name == "LICENSE"]
    otherwise = "Each library's licence is in its dist-info folder, and voxlens models list names "
    otherwise += "each model's."
    places = [installed / "index.html", installed, *_in_checkout("docs/credits.md"), *own]
    _open_first(places, banner, otherwise)


def open_log_folder(banner: Banner) -> None:
    with suppress(OSError):
        log_folder().mkdir(parents=True, exist_ok=True)
    otherwise = f"Voxlens cannot make {log_folder()}. Choose Help ▸ Check this computer."
    _open_first([log_folder()], banner, otherwise)


def _in_checkout(place: str) -> list[Path]:
    root = RESOURCES.parent
    return [root / place] if (root / "pyproject.toml").is_file() else []


def _open_first(places: list[Path], banner: Banner, otherwise: str) -> None:
    if not (place := next(filter(Path.exists, places), None)):
        banner.tell("info", otherwise)
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(place)):
        banner.tell("info", f"No program on this computer offers to open {place}.")
