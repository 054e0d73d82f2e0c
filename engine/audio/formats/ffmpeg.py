"""FFmpeg, through PyAV: phones' and browsers' recordings, video, and damaged files."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, BinaryIO

import av
import numpy as np
from av.audio.frame import AudioFrame

from engine.audio.formats.decoder import NOT_AUDIO, RUN_UP_S, Block, RefusalError, cut_off, gapped
from engine.audio.formats.demuxing import BARE_STREAMS, open_media
from engine.audio.formats.timeline import PAUSING, Landmark, Timeline, decoded, lay_out, mark_of
from engine.audio.samples import as_float

_READ_THROUGH_S = 3
"""Reading on for this long costs less than a seek."""
_LANDMARKS_BACK = (0, 2, 20)
_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}

_Piece = tuple[int, Block]


class FfmpegDecoder:
    def __init__(self, file: BinaryIO, cut: bool, timeline: Timeline | None) -> None:
        """`timeline` is that of an earlier decoder of the same file, if there was one."""
        self._file = file
        try:
            self.timeline = line = timeline or lay_out(file)
            self._container, self._track = open_media(file)
        except av.FFmpegError as error:
            raise RefusalError(NOT_AUDIO) from error
        self._bare = self._container.format.name in BARE_STREAMS
        self._has_pauses = self._track.codec_context.name.startswith(PAUSING)
        self._unread = True
        self.rate, self.channels, self.frames = line.rate, line.channels, line.frames
        self.notice = ""
        if cut or line.ends_badly or self._stated_frames() > self.frames:
            self.notice = cut_off(self.frames / self.rate)
        elif line.first_gap:
            self.notice = gapped(line.first_gap / self.rate)
        self._pieces: Iterator[_Piece] | None = None
        self._waiting: _Piece | None = None
        self._position = 0

    def read(self, first: int, count: int) -> Block:
        try:
            if not (self._pieces and 0 <= first - self._position <= _READ_THROUGH_S * self.rate):
                self._pieces = self._decode(*self._packets_before(first))
                self._waiting = None
        except av.FFmpegError as error:
            raise RefusalError(NOT_AUDIO) from error
        block, last = np.zeros((count, self.channels), dtype=np.float32), first + count
        waiting, self._waiting, self._position = self._waiting, None, last
        for place, sound in chain([waiting] if waiting else [], self._pieces):
            start, end = max(first, place), min(last, place + len(sound))
            if start < end:
                block[start - first : end - first] = sound[start - place : end - place]
            if place + len(sound) > last:
                self._waiting = place, sound
                break
        return block

    def close(self) -> None:
        self._pieces = None
        self._container.close()

    def _stated_frames(self) -> int:
        """A FLAC file states its length exactly, and may have been cut between two frames."""
        return (self._container.format.name == "flac" and self._track.duration) or 0

    def _packets_before(self, first: int) -> tuple[int, Iterator[av.Packet]]:
        """From a packet whose number is known, far enough back for the decoder to settle."""
        landmarks = self.timeline.landmarks
        latest = bisect_right(landmarks, first - RUN_UP_S * self.rate, key=lambda each: each.place)
        for index in (latest - 1 - back for back in _LANDMARKS_BACK):
            with suppress(av.FFmpegError):
                if index >= 0 and (found := self._seek(landmarks[index], landmarks[latest - 1])):
                    return landmarks[latest - 1].packet, found
        if not self._unread:
            self._container.close()
            self._container, self._track = open_media(self._file)
        self._unread = False
        return 0, self._container.demux(self._track)

    def _seek(self, aim: Landmark, wanted: Landmark) -> Iterator[av.Packet] | None:
        """Seeking is rough, so the packet is then looked for. None if it is not found."""
        (time, byte), self._unread = aim.mark, False
        if time is not None:
            self._container.seek(time, stream=self._track)
        elif byte is not None:
            self._container.seek(byte, unsupported_byte_offset=True)
        else:
            return None
        packets = self._container.demux(self._track)
        for packet in packets:
            if mark_of(packet, self._bare) == wanted.mark:
                return chain([packet], packets)
            if (packet.pos or 0) > (wanted.mark[1] or float("inf")):
                break
        return None

    def _decode(self, number: int, packets: Iterator[av.Packet]) -> Iterator[_Piece]:
        """Each piece ends where the next packet's begins, at the latest."""
        places = self.timeline.places
        settled = number and places[number] + RUN_UP_S * self.rate
        # The layout ended at the same fault, and the notice tells of it.
        with suppress(av.FFmpegError):
            for index, packet in zip(range(number, len(places)), packets, strict=False):
                place = places[index]
                end = places[index + 1] if index + 1 < len(places) else self.frames
                frames = decoded(packet)
                if frames is None and end > place >= settled and not self._has_pauses:
                    self.notice = self.notice or gapped(place / self.rate)
                for frame in frames or ():
                    yield place, self._block(frame)[: max(0, end - place)]
                    place += frame.samples

    def _block(self, frame: AudioFrame) -> Block:
        if frame.sample_rate != self.rate:
            raise RefusalError(
                "Its sample rate changes part of the way through, as when files are joined. "
                "Save it as WAV or FLAC."
            )
        kind, channels = frame.format, frame.layout.nb_channels
        dtype = _TYPES[kind.name.removesuffix("p")]
        planes: Sequence[Any] = frame.planes
        if len(planes) > 1:
            block = as_float(np.array([np.frombuffer(p, dtype, frame.samples) for p in planes]).T)
        else:
            values = np.frombuffer(planes[0], dtype, frame.samples * channels)
            block = as_float(values.reshape(-1, channels))
        return block if channels == self.channels else block.mean(axis=1, keepdims=True)
