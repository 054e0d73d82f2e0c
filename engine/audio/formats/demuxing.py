"""Opening media with FFmpeg, which is let read the one file that it is handed and no more."""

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
    file.seek(0)
    container = av.open(
        _Unnamed(file), "r", options=_PROBED, container_options=_OPTIONS, metadata_errors="replace"
    )
    tracks = [track for track in container.streams.audio if track.codec_context]
    if not tracks:
        silent_film = container.streams.video and not container.streams.audio
        container.close()
        raise RefusalError(
            "The video has no sound. Choose another file." if silent_film else NOT_AUDIO
        )
    track = next((each for each in tracks if each.disposition & Disposition.default), tracks[0])
    for other in container.streams:
        if other.index != track.index:
            other.discard = Discard.all
    return container, track


def picture_start(container: InputContainer) -> float | None:
    """When the first picture is shown, by the file's own clock. A cover is no picture."""
    return min(
        (
            float(film.start_time * film.time_base)
            for film in container.streams.video
            if film.start_time is not None
            and film.time_base
            and not film.disposition & Disposition.attached_pic
        ),
        default=None,
    )
