"""The audio in a study's folder, kept in step with the database through any crash."""

import hashlib
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.audio.decoding import probe_audio
from engine.audio.source import open_recording
from engine.errors import VoxlensError
from engine.files import make_durable
from engine.locations import cache_folder
from engine.study.cache import forget, open_cache
from engine.study.store.database import Database

_BLOCK = 1 << 20
_COPY = re.compile(r"audio/[0-9a-f]{2}/[0-9a-f]{32}(\.[a-z0-9]{1,5})?")


@dataclass(frozen=True)
class AudioFile:
    checksum: str
    size: int
    location: str
    linked: bool
    original: str
    duration: float
    rate: int
    channels: int


class AudioFiles:
    """A copy waits in `incoming` until its row is saved, so none is ever left without an owner."""

    def __init__(self, folder: Path, database: Database) -> None:
        self._folder = folder
        self._incoming = folder / "incoming"
        self._database = database
        self.cache = folder / "cache"

    def path(self, location: str, linked: bool) -> Path:
        # Someone else's study must not be able to name a file for us to delete or overwrite.
        if not linked and not _COPY.fullmatch(location):
            raise VoxlensError(f"{self._folder}: The database is damaged. Restore a backup.")
        return self._folder / location

    def receive(self, source: Path, *, link: bool) -> AudioFile:
        """Read `source`, which is never changed. Once its row is saved, call `settle`."""
        duration, rate, channels = probe_audio(source)
        source = source.absolute()
        checksum = checksum_of(source) if link else self._copy_in(source)
        suffix = source.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,5}", source.suffix) else ""
        # Named by content: file names often hold a participant's id, and may not suit every disk.
        location = str(source) if link else f"audio/{checksum[:2]}/{checksum[:32]}{suffix}"
        size = source.stat().st_size
        return AudioFile(checksum, size, location, link, str(source), duration, rate, channels)

    def settle(self, checksum: str) -> None:
        """Move a received copy into place if a recording owns it, and delete it otherwise."""
        waiting = self._incoming / checksum
        location = self._database.value(
            "SELECT location FROM recordings WHERE checksum = ? AND NOT linked", [checksum]
        )
        try:
            if location and waiting.exists():
                self.path(location, False).parent.mkdir(parents=True, exist_ok=True)
                waiting.replace(self.path(location, False))
            waiting.unlink(missing_ok=True)
        except OSError as error:
            raise self._failed("move audio into", error) from error

    def finish_interrupted_work(self) -> None:
        for waiting in list(self._incoming.glob("*")):
            self.settle(waiting.name)
        self.delete_discarded()

    def delete_discarded(self) -> None:
        """Delete the copies of audio that no recording has any longer, and all its embeddings.

        Those of shared audio go too, since some are of one speaker's turns or channel alone.
        """
        discards = self._database.rows(
            "SELECT checksum, iif(checksum IN (SELECT checksum FROM recordings), '', location) "
            "FROM discards"
        )
        if not discards:
            return
        try:
            for _, location in discards:
                if location:
                    self.path(location, False).unlink(missing_ok=True)
                    with suppress(OSError):
                        self.path(location, False).parent.rmdir()
        except OSError as error:
            raise self._failed("delete audio from", error) from error
        checksums = [bytes.fromhex(checksum) for checksum, _ in discards]
        # Even where there is none yet: the study's first analysis may be about to fill it.
        with open_cache(self.cache) as cache:
            cache.forget(checksums)
        forget(cache_folder(), checksums)
        with self._database.writing() as connection:
            connection.execute("DELETE FROM discards")

    def _copy_in(self, source: Path) -> str:
        draft, digest = self._incoming / f"{secrets.token_hex(8)}.part", hashlib.sha256()
        try:
            self._incoming.mkdir(exist_ok=True)
            with source.open("rb") as original, draft.open("xb") as copy:
                while block := original.read(_BLOCK):
                    digest.update(block)
                    copy.write(block)
                copy.flush()
                make_durable(copy)
            draft.replace(self._incoming / digest.hexdigest())
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise self._failed(f"copy {source.name} into", error) from error
        return digest.hexdigest()

    def _failed(self, action: str, error: OSError) -> VoxlensError:
        return VoxlensError(
            f"Cannot {action} {self._folder}: {error.strerror}. Check the disk's free space and "
            "the folder's permissions, then try again. What was saved before is unchanged."
        )


def checksum_of(path: Path) -> str:
    with open_recording(path) as raw:
        return hashlib.file_digest(raw, "sha256").hexdigest()
