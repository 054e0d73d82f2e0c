"""What the window remembers between launches."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT = 8


class Settings:
    def __init__(self, store: QSettings) -> None:
        self._store = store

    def get(self, key: str, default: str = "") -> str:
        return str(self._store.value(key, default))

    def set(self, key: str, value: str | Path) -> None:
        self._store.setValue(key, str(value))

    @property
    def takes_folder(self) -> Path:
        return Path(self.get("takes_folder") or _documents() / "Voxlens takes")

    @property
    def recent_studies(self) -> list[Path]:
        """The latest first."""
        return [Path(each) for each in json.loads(self.get("recent_studies", "[]"))]

    def remember_study(self, folder: Path) -> None:
        recent = [*dict.fromkeys(map(str, [folder, *self.recent_studies]))][:MOST_RECENT]
        self.set("recent_studies", json.dumps(recent))

    @property
    def last_folder(self) -> Path:
        """Where file dialogs start."""
        folder = Path(self.get("last_folder") or _documents())
        return folder if folder.is_dir() else Path.home()


def _documents() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
