"""Takes that are being recorded or wait to be filed: in the study, so a withdrawal finds them."""

import re
import secrets
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.audio.take_recovery import is_being_recorded
from engine.errors import VoxlensError
from engine.study.store.database import Database

_RUN = re.compile(r"[0-9a-f]{32}")
_TAKE = re.compile(r"([1-9][0-9]{0,2})-([0-9a-f]{32})\.wav")


@dataclass(frozen=True)
class UnfiledTake:
    """Its path says where it belongs, so that it can be filed even if its log is lost."""

    path: Path
    run: str
    position: int
    token: str


class UnfiledTakes:
    def __init__(self, folder: Path, database: Database) -> None:
        self._folder = folder / "takes"
        self._database = database

    def all(self) -> list[UnfiledTake]:
        """With any that is being recorded just now."""
        found = map(self.at, sorted(self._folder.glob("*/*.wav")))
        return [take for take in found if take and _has_begun(take.path)]

    def left_over(self, in_hand: Collection[Path | None] = ()) -> list[UnfiledTake]:
        """Those that are due to be filed: nobody records them, and they are not `in_hand`."""
        others = (take for take in self.all() if take.path not in in_hand)
        return [take for take in others if not is_being_recorded(take.path)]

    def at(self, path: Path) -> UnfiledTake | None:
        name, run = _TAKE.fullmatch(path.name), path.parent.name
        if not name or not _RUN.fullmatch(run):
            return None
        # A link in someone else's study could name any file of ours.
        if path.resolve() != self._folder.parent.resolve() / self._folder.name / run / path.name:
            return None
        return UnfiledTake(path, run, int(name[1]), name[2])

    def place(self, run: str, position: int) -> Path:
        """For a new take."""
        return self._run_folder(run) / f"{position}-{secrets.token_hex(16)}.wav"

    def files(self, take: UnfiledTake) -> list[Path]:
        """Its log, then its audio: a take is there for as long as its audio is."""
        beside = take.path.parent.glob(f"*{take.path.stem}*")
        return sorted((f for f in beside if not f.is_symlink()), key=lambda f: f == take.path)

    def remove(self, take: UnfiledTake) -> None:
        """Once it is filed. What cannot be deleted now goes at the next recovery."""
        with suppress(OSError):
            for file in self.files(take):
                file.unlink()

    def discard(self, participant: int) -> None:
        """Part of a withdrawal's transaction. `delete_discarded` then does it."""
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO discarded_runs SELECT r.token FROM runs r "
                "JOIN visits v ON v.id = r.visit WHERE v.participant = ?",
                [participant],
            )

    def delete_discarded(self) -> None:
        for (run,) in self._database.rows("SELECT token FROM discarded_runs"):
            try:
                with suppress(FileNotFoundError):
                    shutil.rmtree(self._run_folder(run))
            except OSError as error:
                raise VoxlensError(
                    f"Cannot delete {self._run_folder(run)}, which holds takes of someone who "
                    "withdrew. Stop any recording, then open the study again."
                ) from error
            with self._database.writing() as connection:
                connection.execute("DELETE FROM discarded_runs WHERE token = ?", [run])

    def _run_folder(self, run: str) -> Path:
        # Someone else's study must not be able to name a folder for us to delete or write in.
        if not _RUN.fullmatch(run):
            raise VoxlensError(f"{self._folder.parent}: The database is damaged. Restore a backup.")
        return self._folder / run


def _has_begun(path: Path) -> bool:
    """An empty file is a take that is being created, or was when its program died."""
    with suppress(OSError):
        return path.stat().st_size > 0
    return False
