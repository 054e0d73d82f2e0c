"""Headers of WAV and its kin, set against what the file really holds.

libsndfile believes a size that is too small, and says nothing of one that is too large.
"""

import io
import re
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

_MOST_CHUNKS = 1000
_LARGEST_HEADER = 1 << 24
_LARGEST_32 = 0xFFFFFFFF
_NAME = re.compile(rb"[A-Za-z0-9_][ -~]{3}")
# Tags that editors append, and the odd byte of padding, are not lost sound.
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
_FEWEST_LOST_BYTES = 16


class _Layout(NamedTuple):
    first_chunk: int
    name_bytes: int
    size: struct.Struct
    alignment: int
    sound: bytes
    counts_itself: bool = False


_RIFF = _Layout(12, 4, struct.Struct("<I"), 2, b"data")
_LAYOUTS = {
    b"RIFF": _RIFF,
    b"RF64": _RIFF,
    b"BW64": _RIFF,
    b"RIFX": _RIFF._replace(size=struct.Struct(">I")),
    b"riff": _Layout(40, 16, struct.Struct("<Q"), 8, b"data", counts_itself=True),
    b"FORM": _Layout(12, 4, struct.Struct(">I"), 2, b"SSND"),
    b"caff": _Layout(8, 4, struct.Struct(">Q"), 1, b"data"),
}


class _Chunk(NamedTuple):
    name: bytes
    start: int
    """Of its content."""
    size: int


class Mended(io.RawIOBase):
    """A file seen with another header. The file itself is never changed."""

    def __init__(self, file: BinaryIO, header: bytes, replaced: int, size: int) -> None:
        self._file, self._header, self._place = file, header, 0
        self._shift = replaced - len(header)
        self._size = size - self._shift

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._place = max(0, offset + (0, self._place, self._size)[whence])
        return self._place

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        content = self._header[self._place : self._place + len(buffer)]
        if len(content) < len(buffer) and self._place < self._size:
            self._file.seek(self._place + len(content) + self._shift)
            content += self._file.read(len(buffer) - len(content))
        buffer[: len(content)] = content
        self._place += len(content)
        return len(content)


class Misfit(NamedTuple):
    """A header whose size is not that of the sound."""

    cut_off: bool
    """Otherwise the header was never finished."""
    mended: Mended | None


def misfit(file: BinaryIO, opening: bytes, size: int) -> Misfit | None:
    """None for a file whose header is right, or that is of another family."""
    magic = opening[:4]
    if magic == b".snd" and len(opening) >= 24:
        return _sun_misfit(file, opening, size)
    if magic == b"NIST":
        return _sphere_misfit(opening, size)
    if not (layout := _LAYOUTS.get(magic)):
        return None
    chunks = _chunks(file, layout, layout.first_chunk, size)
    sound = next((chunk for chunk in chunks if chunk.name == layout.sound), None)
    if sound is None or sound.start > _LARGEST_HEADER:
        return None
    claimed, held = sound.size, size - sound.start
    if opening[12:16] == b"ds64" and claimed == _LARGEST_32:
        claimed = int.from_bytes(opening[28:36], "little")
    if 0 < claimed <= held and _ends_properly(file, layout, sound._replace(size=claimed), size):
        return None
    file.seek(0)
    header = _with_size(file.read(sound.start), layout, held)
    # Programs that write to a pipe leave the largest size that fits, or nearly.
    unknown = 0x7FFF0000 <= claimed <= 0x80000000 or claimed in (_LARGEST_32, _LARGEST_32 - 36)
    cut_off = held < claimed < 1 << 62 and not unknown
    return Misfit(cut_off, Mended(file, header, sound.start, size))


def _chunks(file: BinaryIO, layout: _Layout, place: int, size: int) -> Iterator[_Chunk]:
    lead = layout.name_bytes + layout.size.size
    for _ in range(_MOST_CHUNKS):
        if place + lead > size:
            return
        file.seek(place)
        head = file.read(lead)
        length = max(
            0, layout.size.unpack(head[layout.name_bytes :])[0] - lead * layout.counts_itself
        )
        yield _Chunk(head[:4], place + lead, length)
        place += lead + length + -length % layout.alignment


def _ends_properly(file: BinaryIO, layout: _Layout, sound: _Chunk, size: int) -> bool:
    """Whether what follows the sound is other chunks or tags, and not more sound."""
    end = sound.start + sound.size
    if size - end < _FEWEST_LOST_BYTES:
        return True
    # Not every writer pads.
    for place in {end, end + -sound.size % layout.alignment}:
        following = next(_chunks(file, layout, place, size), _Chunk(b"", 0, 0))
        if _NAME.fullmatch(following.name) and following.start + following.size <= size + 1:
            return True
        file.seek(place)
        rest = file.read(1 << 16)
        # Some recorders fill the disk's last sector with zeros.
        if rest.startswith((*_TAGS, b"LIST")) or (len(rest) < 1 << 16 and not rest.strip(b"\0")):
            return True
    return False


def _with_size(header: bytes, layout: _Layout, held: int) -> bytes:
    """`header` ends with the size of the sound."""
    field, magic = layout.size, header[:4]
    rest, total = header[layout.first_chunk : -field.size], len(header) + held
    if magic == b"caff":
        return header[: -field.size] + field.pack(held)
    if layout.counts_itself:
        return header[:16] + field.pack(total) + header[24:40] + rest + field.pack(held + 24)
    if layout is _RIFF and (magic != b"RIFF" or total > _LARGEST_32):
        if rest.startswith(b"ds64"):
            rest = rest[8 + int.from_bytes(rest[4:8], "little") :]
        sizes = struct.pack("<4sIQQQI", b"ds64", 28, len(rest) + 44 + held, held, 0, 0)
        return b"RF64" + field.pack(_LARGEST_32) + b"WAVE" + sizes + rest + field.pack(_LARGEST_32)
    outer, inner = (field.pack(min(each, _LARGEST_32)) for each in (total - 8, held))
    return magic + outer + header[8:12] + rest + inner


def _sun_misfit(file: BinaryIO, opening: bytes, size: int) -> Misfit | None:
    start, claimed = struct.unpack(">II", opening[4:12])
    if claimed == _LARGEST_32 or 0 <= size - start - claimed < _FEWEST_LOST_BYTES:
        return None
    return Misfit(claimed > size - start, Mended(file, opening[:8] + b"\xff" * 4, 12, size))


def _sphere_misfit(opening: bytes, size: int) -> Misfit | None:
    claimed = 1
    for name in (b"sample_count", b"channel_count", b"sample_n_bytes"):
        found = re.search(name + rb" -\w+ (\d{1,18})", opening)
        claimed *= int(found[1]) if found else 0
    return Misfit(True, None) if claimed > size - 1024 and b"shorten" not in opening else None
