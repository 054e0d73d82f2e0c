"""Opening media with FFmpeg, which is let read the one file that it is handed and no more."""

from contextlib import suppress
from itertools import islice
from typing import BinaryIO

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard, Disposition

from engine.audio.formats.decoder import NOT_AUDIO, RefusalError

BARE_STREAMS = ("aac", "ac3", "amr", "eac3", "mp3")
"""Frames one after another, with no times: a place in them is found by its byte."""
_CONTAINERS = (
    *("aiff", "ape", "asf", "au", "avi", "caf", "dss", "flac", "flv", "matroska", "mov"),
    *("mpeg", "mpegts", "nistsphere", "ogg", "w64", "wav", "wv"),
)
_OPTIONS = {
    # Playlists and scripts (HLS, DASH, concat, SDP) name other files and addresses.
    "format_whitelist": ",".join([*BARE_STREAMS, *_CONTAINERS]),
    "protocol_whitelist": "none",
}
# Only these need decoding to be recognised, so no picture is ever decoded.
_PROBED = {"codec_whitelist": "aac,aac_latm,ac3,eac3,mp2,mp3,mp3float,flac,opus,vorbis,dca"}
_PICTURES_OUT_OF_ORDER = 16
_SILENT_FILM = "The video has no sound. Choose another file."


class _Unnamed:
    """Without its name, only the content can choose the format."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.read, self.tell = file, file.read, file.tell

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, OverflowError):  # A damaged index can point anywhere.
            return -1


def open_media(file: BinaryIO) -> tuple[InputContainer, AudioStream]:
    """With its default sound track, or else its first."""
    container = _open(file)
    tracks = [track for track in container.streams.audio if track.codec_context]
    if not tracks:
        silent_film = container.streams.video and not container.streams.audio
        container.close()
        raise RefusalError(_SILENT_FILM if silent_film else NOT_AUDIO)
    track = next((each for each in tracks if each.disposition & Disposition.default), tracks[0])
    for other in container.streams:
        if other.index != track.index:
            other.discard = Discard.all
    return container, track


def picture_start(file: BinaryIO) -> float | None:
    """When the first picture is shown, by the file's own clock. A cover is no picture.

    From its packets, since FFmpeg's own figure is wrong where it may not decode them.
    """
    times = []
    with suppress(av.FFmpegError), _open(file) as container:
        films = [f for f in container.streams.video if not f.disposition & Disposition.attached_pic]
        shown = (
            (each for each in container.demux(films[:1]) if not each.is_discard) if films else ()
        )
        for packet in islice(shown, _PICTURES_OUT_OF_ORDER):
            if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                times.append(float(stamp * packet.time_base))
    return min(times, default=None)


def _open(file: BinaryIO) -> InputContainer:
    file.seek(0)
    return av.open(
        _Unnamed(file), "r", options=_PROBED, container_options=_OPTIONS, metadata_errors="replace"
    )
