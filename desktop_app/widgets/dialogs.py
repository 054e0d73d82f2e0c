"""File dialogs that start where the user last was."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_app.state.settings import Settings

WEIGHTS_SUFFIXES = (".safetensors", ".ckpt", ".pth", ".pt", ".bin", ".tar.gz")


def ask_file(
    parent: QWidget, settings: Settings, title: str, suffixes: Collection[str]
) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in sorted(suffixes))
    kinds = f"Supported files ({patterns});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(settings.last_folder), kinds)
    return _remembered(settings, name)


def ask_weights(parent: QWidget, settings: Settings) -> Path | None:
    return ask_file(parent, settings, "Choose the weights", WEIGHTS_SUFFIXES)


def ask_new_file(parent: QWidget, settings: Settings, title: str, suggestion: str) -> Path | None:
    suffix = Path(suggestion).suffix
    dialog = QFileDialog(parent, title, str(settings.last_folder / suggestion), f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # Added by the dialog, so that it asks before replacing the file that is really written.
    dialog.setDefaultSuffix(suffix)
    name = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remembered(settings, name)


def ask_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(name) if name else None


def open_outside(path: Path) -> None:
    """Show a file or folder in the program that the system uses for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _remembered(settings: Settings, name: str) -> Path | None:
    if not name:
        return None
    settings.set("last_folder", Path(name).parent)
    return Path(name)
