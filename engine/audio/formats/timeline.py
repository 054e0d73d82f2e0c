"""Where each packet's sound belongs, to the sample, from one pass that decodes little.

Times in a file are rounded, and jitter, so packets are laid end to end and their times are obeyed
only where the two part. Every read uses this one layout, so a stretch is what a whole read has.
"""

from array import array
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

import av
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.container import InputContainer

from engine.audio.formats.decoder import NO_SOUND, NOT_AUDIO, RefusalError, check_limits
from engine.audio.formats.demuxing import BARE_STREAMS, open_media, picture_start
from engine.audio.formats.endings import mp3_frame_bytes

_GAP_S, _OVERLAP_S, _NEW_CLOCK_S = 0.03, 0.1, 1.0
_DECODED_FIRST = 8
"""Packets with sound. Among them are those that the encoder's delay shortens."""
_EVEN_PACKETS = ("aac", "aac_latm", "ac3", "mp2", "mp3", "mp3float")
_OPUS_FRAMES = (*(480, 960, 1920, 2880) * 3, *(480, 960) * 2, *(120, 240, 480, 960) * 4)
_MOST_SILENCE_S, _MOST_SILENCE_TO_SOUND = 600, 50
PAUSING = "amr"
"""A phone sends AMR's pauses as packets with no sound, which FFmpeg takes for damage."""

Mark = tuple[int | None, int | None]
"""What a packet is known by after a seek: its time and its byte."""


class Landmark(NamedTuple):
    place: int
    packet: int
    mark: Mark


@dataclass
class Timeline:
    rate: int = 0
    channels: int = 0
    frames: int = 0
    places: "array[int]" = field(default_factory=lambda: array("q"))
    """The first frame of each packet."""
    landmarks: list[Landmark] = field(default_factory=list)
    """About one a second."""
    first_gap: int = 0
    ends_badly: bool = False


def mark_of(packet: av.Packet, bare: bool) -> Mark:
    return None if bare else packet.pts, packet.pos


def decoded(packet: av.Packet) -> list[AudioFrame] | None:
    """None for a damaged packet."""
    try:
        return packet.decode()
    except av.FFmpegError:
        return None


def lay_out(file: BinaryIO) -> Timeline:
    origin = picture_start(file)
    container, track = open_media(file)
    with container:
        layout = _Layout(container, track, origin)
        try:
            for packet in container.demux(track):
                layout.add(packet)
        except av.FFmpegError:
            layout.line.ends_badly = True
        return layout.finished()


class _Layout:
    def __init__(self, container: InputContainer, track: AudioStream, origin: float | None) -> None:
        self.line = Timeline()
        self._codec, self._tick = track.codec_context.name, float(track.time_base or 0)
        self._bare = container.format.name in BARE_STREAMS
        self._origin = origin
        self._heard = self._usual = self._sound = 0
        self._frames_a_byte = 0.0
        self._time = -float("inf")
        self._last: av.Packet | None = None

    def add(self, packet: av.Packet) -> None:
        line, count = self.line, self._counted(packet)
        if count is None:
            count, stamp = self._decode(packet)
        else:
            stamp, line.ends_badly = packet.pts, False
        if count and stamp is not None and not self._bare:
            self._follow(stamp * self._tick)
        since = line.landmarks[-1].place if line.landmarks else 0
        if count and packet.size and line.frames - since >= line.rate:
            check_limits(line.rate, line.channels, line.frames)
            line.landmarks.append(
                Landmark(line.frames, len(line.places), mark_of(packet, self._bare))
            )
        line.places.append(line.frames)
        line.frames += count
        self._sound += count
        if packet.size:
            self._last = packet

    def finished(self) -> Timeline:
        line, last = self.line, self._last
        if not (self._heard and last):
            raise RefusalError(NOT_AUDIO if last else NO_SOUND)
        check_limits(line.rate, line.channels, line.frames)
        if line.frames > _MOST_SILENCE_S * line.rate + _MOST_SILENCE_TO_SOUND * self._sound:
            raise RefusalError(
                f"Its times span {line.frames / line.rate:,.0f} s, but it holds only "
                f"{self._sound / line.rate:,.1f} s of sound. It is damaged: copy it again."
            )
        if self._codec.startswith("mp3"):
            line.ends_badly |= last.size < mp3_frame_bytes(bytes(last), line.rate)
        elif self._codec == "aac" and self._bare:
            line.ends_badly |= last.size < int.from_bytes(bytes(last)[3:6]) >> 5 & 0x1FFF
        line.ends_badly |= last.is_corrupt
        return line

    def _counted(self, packet: av.Packet) -> int | None:
        """Its frames, where they are known without decoding it."""
        if self._heard < _DECODED_FIRST or not packet.size:
            return None
        if packet.is_discard or packet.has_sidedata("skip_samples"):
            return None
        if self._codec in _EVEN_PACKETS:
            return self._usual
        if self._codec.startswith("pcm_"):
            return round(packet.size * self._frames_a_byte)
        if self._codec.endswith("opus"):
            # RFC 6716, section 3.1.
            content = memoryview(packet)
            many = content[1] & 63 if packet.size > 1 else 0
            return _OPUS_FRAMES[content[0] >> 3] * (1, 2, 2, many)[content[0] & 3]
        return None

    def _decode(self, packet: av.Packet) -> tuple[int, int | None]:
        line, frames = self.line, decoded(packet)
        if frames is None and self._codec.startswith(PAUSING):
            self._rate_is(16_000 if "wb" in self._codec else 8_000, 1)
            return line.rate // 50, packet.pts
        if packet.size:
            line.ends_badly = frames is None
        if not frames:
            return 0, None
        count = sum(frame.samples for frame in frames)
        self._rate_is(frames[0].sample_rate, frames[0].layout.nb_channels)
        self._heard += 1
        if self._heard == _DECODED_FIRST:
            self._usual, self._frames_a_byte = count, count / max(packet.size, 1)
        return count, frames[0].pts

    def _rate_is(self, rate: int, channels: int) -> None:
        if not self.line.rate:
            check_limits(rate, channels, 1)
            self.line.rate, self.line.channels = rate, channels

    def _follow(self, time: float) -> None:
        line = self.line
        if not self._sound:
            # Time starts with the picture, as in a player, or with the sound if that is sooner.
            self._origin = time if self._origin is None else min(self._origin, time)
            line.frames = round((time - self._origin) * line.rate)
        origin = self._origin or 0
        late = time - origin - line.frames / line.rate
        if late > _GAP_S:
            line.first_gap = line.first_gap or line.frames
            line.frames += round(late * line.rate)
        elif late < -_OVERLAP_S:
            if late < -_NEW_CLOCK_S or time <= self._time:
                self._origin = origin + late
            else:
                line.frames = max(line.places[-1], line.frames + round(late * line.rate))
        self._time = time
        if line.frames >> 62:
            check_limits(line.rate, line.channels, line.frames)
