"""Sound saved as recorders, phones, browsers and cameras save it."""

import io
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from engine.audio.samples import SPEECH_RATE, Samples

Writer = Callable[[Path, Samples], None]
"""Saves samples at SPEECH_RATE, mono or (frames, channels)."""


class _Pipe(io.BytesIO):
    def seekable(self) -> bool:
        return False


def by_sndfile(
    path: Path, samples: Samples, kind: str, subtype: str, rate: int = SPEECH_RATE
) -> None:
    sound = soxr.resample(samples, SPEECH_RATE, rate) if rate != SPEECH_RATE else samples
    with soundfile.SoundFile(path, "w", rate, sound[0].size, subtype, format=kind) as file:
        for first in range(0, len(sound), rate):
            file.write(sound[first : first + rate])


def by_ffmpeg(
    path: Path,
    samples: Samples,
    kind: str,
    codec: str,
    rate: int = 48_000,
    *,
    bit_rate: int = 96_000,
    picture: str = "",
    sound_from: float = 0,
    lost: tuple[float, float] = (0, 0),
    jitter_s: float = 0,
    piped: bool = False,
    options: dict[str, str] | None = None,
) -> None:
    """Sound before `sound_from` and packets within `lost` are left out. The rest keep their times.

    A `piped` file is written as a browser does: with no going back for a length or an index.
    """
    sound = (
        soxr.resample(samples, SPEECH_RATE, rate).astype(np.float32).reshape(-1, samples[0].size)
    )
    layout, target = ("mono", "stereo")[sound.shape[1] - 1], _Pipe() if piped else io.BytesIO()
    random = np.random.default_rng(0)
    with av.open(target, "w", kind, container_options=options) as container:
        film = container.add_stream(picture, 5, width=64, height=48) if picture else None
        track = container.add_stream(codec, rate, layout=layout, bit_rate=bit_rate)
        if codec == "aac":
            track.options = {"aac_coder": "fast", "aac_pns": "0"}
        for second in range(len(sound) * 5 // rate if film else 0):
            still = av.VideoFrame.from_ndarray(np.full((48, 64, 3), second % 256, np.uint8))
            container.mux(film.encode(still))
        container.mux(film.encode() if film else [])
        first = round(sound_from * rate)
        frame = av.AudioFrame.from_ndarray(sound[first:].reshape(1, -1), "flt", layout)
        frame.rate, frame.pts, frame.time_base = rate, first, Fraction(1, rate)
        for packet in [*track.encode(frame), *track.encode()]:
            if jitter_s and packet.pts > 0:
                packet.pts = packet.dts = packet.pts + int(random.uniform(-1, 1) * jitter_s * rate)
            if not lost[0] < (packet.pts or 0) * packet.time_base < lost[1]:
                container.mux(packet)
    path.write_bytes(target.getvalue())


def with_cover(path: Path, samples: Samples) -> None:
    """An MP3 behind an ID3 tag of 2 MB, which has bytes that look like frames."""
    LOSSY["MP3"](path, samples)
    content = b"x\0" + np.random.default_rng(0).bytes(2_000_000)
    field = b"PRIV" + len(content).to_bytes(4) + bytes(2) + content
    size = bytes(len(field) >> shift & 127 for shift in (21, 14, 7, 0))
    path.write_bytes(b"ID3\3\0\0" + size + field + path.read_bytes())


def sndfile(kind: str, subtype: str, rate: int = SPEECH_RATE) -> Writer:
    return partial(by_sndfile, kind=kind, subtype=subtype, rate=rate)


def ffmpeg(kind: str, codec: str, rate: int = 48_000, **how: object) -> Writer:
    return partial(by_ffmpeg, kind=kind, codec=codec, rate=rate, **how)


LOSSLESS = {
    "WAV, 24 bits, 48 kHz": sndfile("WAV", "PCM_24", 48_000),
    "WAV, 32 bits, 22 kHz": sndfile("WAV", "PCM_32", 22_050),
    "WAV, float, 192 kHz": sndfile("WAV", "FLOAT", 192_000),
    "WAV, extensible, 96 kHz": sndfile("WAVEX", "PCM_24", 96_000),
    "RF64": sndfile("RF64", "PCM_16"),
    "W64": sndfile("W64", "DOUBLE"),
    "FLAC, 44 kHz": sndfile("FLAC", "PCM_16", 44_100),
    "AIFF": sndfile("AIFF", "PCM_24"),
    "CAF": sndfile("CAF", "PCM_16"),
    "M4A, Apple Lossless": ffmpeg("ipod", "alac", 44_100),
    "MOV video, PCM": ffmpeg("mov", "pcm_s16le", picture="mpeg4"),
}
LOSSY = {
    "MP3": sndfile("MP3", "MPEG_LAYER_III", 44_100),
    "MP3 with a 2 MB tag": with_cover,
    "MP3, no gapless header": ffmpeg("mp3", "libmp3lame", 44_100, options={"write_xing": "0"}),
    "Ogg Vorbis": sndfile("OGG", "VORBIS"),
    "Opus": sndfile("OGG", "OPUS"),
    "M4A, AAC": ffmpeg("ipod", "aac", 44_100),
    "3GP, AAC at 24 kbps": ffmpeg("3gp", "aac", 16_000, bit_rate=24_000),
    "AAC, bare": ffmpeg("adts", "aac", 44_100),
    "WebM from a browser": ffmpeg("webm", "libopus", piped=True, jitter_s=0.004),
    "MP4 video, AAC": ffmpeg("mp4", "aac", picture="mpeg4"),
    "MKV video, AC-3": ffmpeg("matroska", "ac3", picture="mpeg4"),
    "MTS video, AC-3": ffmpeg("mpegts", "ac3", picture="mpeg2video"),
    "WMA": ffmpeg("asf", "wmav2", 44_100),
    "WAV, IMA ADPCM": sndfile("WAV", "IMA_ADPCM"),
    "WAV, µ-law, 8 kHz": sndfile("WAV", "ULAW", 8_000),
}
