"""libsndfile: the quickest decoder, for the files whose length it can be trusted with."""

from contextlib import suppress
from typing import BinaryIO

import soundfile

from engine.audio.formats.chunks import Mended
from engine.audio.formats.decoder import RUN_UP_S, Block, RefusalError, check_limits
from engine.audio.formats.endings import is_one_whole_ogg, mp3_end, ogg_starts_whole

_LAST_VORBIS_PAGE = 1 << 19
"""libsndfile lands in the wrong place when it seeks into that page, which is at most this long."""
_EXACT_SEEKS = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")
_LONGEST_MP3_S = 1200
"""To seek in an MP3, libsndfile goes through every frame before."""
_MP3_TAGS_BYTES = 512
_FEWEST_BYTES_A_SECOND = 100
_SKIPPED_AT_ONCE = 1 << 16
_DAMAGED_START = "Its start is damaged, so its times cannot be trusted. Copy it again."


class LostError(Exception):
    """libsndfile cannot give what the file holds. FFmpeg, which reads on past damage, may."""


class _Sequential(soundfile.SoundFile):
    def seekable(self) -> bool:
        """soundfile otherwise seeks after every read, which garbles an MP3's next frames."""
        return False


class SndfileDecoder:
    def __init__(self, file: BinaryIO, opening: bytes, size: int, mended: Mended | None) -> None:
        # Asked first, since the MP3 decoder complains of odd files on the terminal.
        if opening.startswith((b"ID3", b"\xff")):
            if not 0 <= size - (mp3_end(file, opening) or -_MP3_TAGS_BYTES) < _MP3_TAGS_BYTES:
                raise LostError
        elif opening.startswith(b"OggS"):
            if not is_one_whole_ogg(file, opening, size):
                raise LostError
            if not ogg_starts_whole(file):
                raise RefusalError(_DAMAGED_START)
        self._file, self._mended = file, mended
        try:
            self._open()
        except soundfile.SoundFileError as error:
            raise LostError from error
        sound = self._sound
        self.rate: int = sound.samplerate
        self.channels: int = sound.channels
        self.frames: int = sound.frames
        self.notice = ""
        self._subtype: str = sound.subtype
        self._run_up = 0 if self._subtype.startswith(_EXACT_SEEKS) else round(RUN_UP_S * self.rate)
        try:
            if not self._has_its_length(size):
                raise LostError
            check_limits(self.rate, self.channels, self.frames)
        except BaseException:
            self.close()
            raise

    def read(self, first: int, count: int) -> Block:
        try:
            if not 0 <= first - self._position <= self._run_up:
                self._seek_before(first)
            while self._position < first:
                self._next(min(first - self._position, _SKIPPED_AT_ONCE))
            return self._next(count)
        except soundfile.SoundFileError as error:
            raise LostError from error

    def close(self) -> None:
        with suppress(soundfile.SoundFileError):
            self._sound.close()

    def _open(self) -> None:
        (self._mended or self._file).seek(0)
        # By descriptor, so that the content names the format and not the suffix.
        self._sound = _Sequential(self._mended or self._file.fileno(), closefd=False)
        self._position = 0

    def _has_its_length(self, size: int) -> bool:
        """Compressed files only claim a length."""
        kind, seconds = self._sound.format, self.frames / max(self.rate, 1)
        if self._subtype.startswith("MPEG") and (kind != "MP3" or seconds > _LONGEST_MP3_S):
            return False
        if kind in ("OGG", "MP3"):
            return 0 < seconds * _FEWEST_BYTES_A_SECOND < size
        return kind != "FLAC" or len(self.read(self.frames - 1, 1)) == 1

    def _seek_before(self, first: int) -> None:
        target = first - self._run_up
        if self._subtype == "VORBIS":
            target = min(target, self.frames - _LAST_VORBIS_PAGE)
        # A Vorbis file that has been read from lands elsewhere, and some codecs cannot seek at all.
        if self._position and self._run_up and (self._subtype == "VORBIS" or target <= 0):
            self.close()
            self._open()
        if target > 0 or self._position:
            self._position = self._sound.seek(target)

    def _next(self, count: int) -> Block:
        block: Block = self._sound.read(count, dtype="float32", always_2d=True)
        if len(block) < count:
            raise LostError
        self._position += count
        return block
