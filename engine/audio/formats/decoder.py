"""What a decoder gives, and the words for what can be wrong with a file."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.limits import HIGHEST_RATE, LONGEST_RECORDING_S, LOWEST_RATE, MOST_CHANNELS

Block = NDArray[np.float32]
"""(frames, channels), with full scale at 1."""

RUN_UP_S = 0.5
"""A lossy decoder gives wrong samples for a while after a seek."""

NOT_AUDIO = (
    "This is not audio that Voxlens can read, or it is damaged. "
    "Copy it again, or save it as WAV or FLAC."
)
NO_SOUND = "The file holds no sound. Copy or record it again."
NOT_NUMBERS = "Some samples are not numbers (NaN or infinity). Export the sound again."


class RefusalError(Exception):
    """Why a file gives no audio, and the remedy. Whoever knows the file's name adds it."""


class Decoder(Protocol):
    rate: int
    channels: int
    frames: int
    """What the file really holds."""
    notice: str

    def read(self, first: int, count: int) -> Block:
        """Exactly `count` frames, all within the file. Reading on costs no seek."""

    def close(self) -> None: ...


def check_limits(rate: int, channels: int, frames: int) -> None:
    if rate < LOWEST_RATE:
        raise RefusalError(f"Its sample rate of {rate} Hz is too low for speech. Record it again.")
    if rate > HIGHEST_RATE:
        raise RefusalError(
            f"Its sample rate of {rate:,} Hz is above the limit of {HIGHEST_RATE:,} Hz. "
            "Save it at a lower rate."
        )
    if channels > MOST_CHANNELS:
        raise RefusalError(
            f"It has {channels:,} channels, and the limit is {MOST_CHANNELS}. "
            "Save only those with speech."
        )
    if frames > LONGEST_RECORDING_S * rate:
        raise RefusalError(
            f"It lasts longer than the limit of {LONGEST_RECORDING_S // 3600} hours. "
            "Split it into shorter files."
        )
    if frames <= 0 or channels <= 0:
        raise RefusalError(NO_SOUND)


def cut_off(seconds: float) -> str:
    return (
        f"The file is cut off. The {seconds:,.1f} s that it holds were read. "
        "If there is a whole copy, use that."
    )


def unfinished(seconds: float) -> str:
    return (
        "The file's header gives the wrong length, as when a recorder stops suddenly, so it may "
        f"be cut off. All {seconds:,.1f} s that it holds were read."
    )


def gapped(first_at: float) -> str:
    return (
        f"The file has gaps or damage, first at {first_at:,.1f} s. Silence stands for what is "
        "missing, so that later times are right."
    )


def shortened(seconds: float) -> str:
    return (
        f"The file is damaged, and lacks {seconds:,.2f} s. What follows the damage may come early "
        "by as much."
    )
