"""Whether a compressed file is all there. Decoders stop at a cut without a word."""

import re
import zlib
from typing import BinaryIO

_LONGEST_OGG_PAGE = 65_307
_OGG_LAST_PAGE = 4
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_ASF = bytes.fromhex("3026b2758e66cf11")
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_MATROSKA = b"\x1a\x45\xdf\xa3"
_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_MATROSKA_TAIL = 1 << 21
MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip", b"moof")
_TRANSPORT_PACKETS = ((188, 0), (192, 4))
_ID3_FOOTER = 0x10
_MOST_BOXES = 1_000_000
_MP3_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}


def is_cut_off(file: BinaryIO, opening: bytes, size: int) -> bool:
    """By the sizes that the container states. False where it states none."""
    if opening.startswith(b"OggS"):
        return _last_ogg_stream(file, size) is None
    if opening[4:8] in MP4_BOXES:
        return _mp4_is_cut_off(file, size)
    if opening.startswith(_MATROSKA):
        return _matroska_is_cut_off(file, opening, size)
    if opening.startswith(_ASF) and (place := opening.find(_ASF_PROPERTIES)) > 0:
        return int.from_bytes(opening[place + 40 : place + 48], "little") > size
    if opening.startswith(b"RIFF") and opening[8:12] == b"AVI ":
        return int.from_bytes(opening[4:8], "little") > size
    for packet, sync in _TRANSPORT_PACKETS:
        if opening[sync : sync + 4 * packet : packet] == b"GGGG":
            return size % packet > 0
    return (mp3_end(file, opening) or 0) > size


def is_one_whole_ogg(file: BinaryIO, opening: bytes, size: int) -> bool:
    """libsndfile reads only the first of several that were joined."""
    return _last_ogg_stream(file, size) == opening[14:18]


def ogg_starts_whole(file: BinaryIO) -> bool:
    """Decoders drop a damaged first page of sound, and count time from the next."""
    file.seek(0)
    while len(head := file.read(27)) == 27 and head.startswith(b"OggS"):
        lengths = file.read(head[26])
        page = head[:22] + bytes(4) + head[26:] + lengths + file.read(sum(lengths))
        # Ogg's checksum is zlib's with every bit in the opposite order.
        checksum = zlib.crc32(page.translate(_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
        if checksum.to_bytes(4).translate(_REVERSED) != head[22:26]:
            return False
        if int.from_bytes(head[6:14], "little", signed=True) > 0:
            return True
    return False


def tag_bytes(opening: bytes) -> int:
    """The length of the ID3 tag that the file starts with, if it has one."""
    if not opening.startswith(b"ID3"):
        return 0
    size = sum((byte & 127) << 7 * power for power, byte in enumerate(opening[9:5:-1]))
    # The size counts neither the header nor the footer that version 2.4 allows.
    return size + (20 if int.from_bytes(opening[5:6]) & _ID3_FOOTER else 10)


def mp3_end(file: BinaryIO, opening: bytes) -> int | None:
    """Where the sound ends by the Xing header, without which an MP3's length is a guess."""
    if start := tag_bytes(opening):
        file.seek(start)
        opening = file.read(64)
    found = re.match(rb"(?s)\xff.{12,37}?(?:Xing|Info)...(.)....(....)", opening)
    has_frames_and_bytes = found and found[1][0] & 3 == 3
    return start + int.from_bytes(found[2]) if found and has_frames_and_bytes else None


def mp3_frame_bytes(frame: bytes, rate: int) -> int:
    """How long a layer III frame says that it is, or 0 if it does not say."""
    if len(frame) < 4 or frame[0] != 0xFF:
        return 0
    first_version = bool(frame[1] & 8)
    kilobits = _MP3_KILOBITS[first_version][frame[2] >> 4]
    return (144_000 if first_version else 72_000) * kilobits // rate


def _last_ogg_stream(file: BinaryIO, size: int) -> bytes | None:
    """The serial number of the stream that the last page ends, if it is whole and ends one."""
    file.seek(max(0, size - _LONGEST_OGG_PAGE))
    tail = file.read(_LONGEST_OGG_PAGE)
    page = tail[max(0, tail.rfind(b"OggS\0")) :]
    if len(page) < 28 or not page.startswith(b"OggS") or not page[5] & _OGG_LAST_PAGE:
        return None
    content = 27 + page[26]
    return page[14:18] if content + sum(page[27:content]) <= len(page) else None


def _mp4_is_cut_off(file: BinaryIO, size: int) -> bool:
    place = 0
    for _ in range(_MOST_BOXES):
        file.seek(place)
        head = file.read(16)
        length = int.from_bytes(head[8:16] if head[:4] == b"\0\0\0\1" else head[:4])
        if place + length > size:
            # Some phones append data of their own, which is no box.
            return head[4:8] in MP4_BOXES
        if length < 8:
            break
        place += length
    return False


def _matroska_is_cut_off(file: BinaryIO, opening: bytes, size: int) -> bool:
    content, length = _element(opening, max(0, opening.find(_SEGMENT)))
    if length:
        return content + length > size
    # A browser never goes back to write the whole's size, but each block has its own.
    file.seek(max(0, size - _MATROSKA_TAIL))
    tail = file.read(_MATROSKA_TAIL)
    place = tail.rfind(_CLUSTER)
    while 0 <= place < len(tail):
        content, length = _element(tail, place)
        place = content + (length or 0)
    return place > len(tail)


def _element(content: bytes, place: int) -> tuple[int, int | None]:
    """Where a Matroska element's content starts, and its size if that is stated."""

    def width(at: int) -> int:
        return 9 - int.from_bytes(content[at : at + 1]).bit_length()

    place += width(place)
    start, unknown = place + width(place), (1 << 7 * width(place)) - 1
    length = int.from_bytes(content[place:start]) & unknown
    return start, None if length == unknown else length
