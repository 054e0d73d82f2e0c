"""Whether a microphone and its room are fit to record with, from a pause and a little speech."""

import sys
from collections.abc import Iterator, Sequence

import numpy as np

from engine.audio import room
from engine.audio.level import level_db
from engine.audio.processing_signs import processing_signs
from engine.audio.quality import MILD_CLIPPING, clipped_share, quality_of
from engine.audio.resampling import frame_at, resample
from engine.audio.samples import SPEECH_RATE, Samples
from engine.audio.spectra import power_spectra
from engine.findings import Finding

QUIET_DB = -45
_NOISY_DB = 15
_NARROW_HZ = 4500
_PERMISSION, _ENHANCEMENTS = {
    "darwin": (
        "System Settings, Privacy & Security, Microphone",
        "Set the microphone mode to Standard in Control Centre",
    ),
    "win32": (
        "Settings, Privacy & security, Microphone",
        "Turn off Audio enhancements in the microphone's sound settings",
    ),
}.get(
    sys.platform,
    ("the sound settings", "Choose the plain microphone in the system's sound settings"),
)
ONLY_ZEROS = (
    "The microphone sends only zeros. It is muted, or Voxlens has no permission to use it: "
    f"see its switch, and {_PERMISSION}."
)


def check_microphone(
    samples: Samples, rate: int, speech: Sequence[tuple[int, int]]
) -> list[Finding]:
    """What is wrong, the gravest first. `speech` is as `find_speech` gives it, at SPEECH_RATE.

    The kinds are zeros, no_speech, clipping, noise_suppression, automatic_gain, level, noise,
    bandwidth and not_checked.
    """
    if not samples.any():
        return [Finding("zeros", ONLY_ZEROS)]
    if not speech:
        return [
            Finding("no_speech", "No speech was heard. Check that this is the right microphone.")
        ]
    heard = resample(samples, rate, SPEECH_RATE)
    spoken = np.concatenate([samples[frame_at(a, rate) : frame_at(b, rate)] for a, b in speech])
    findings = []
    if (clipped := clipped_share(spoken)) > MILD_CLIPPING:
        findings.append(
            Finding("clipping", f"{clipped:.1%} of the speech is clipped. Lower the gain.")
        )
    return [*findings, *_processing(heard, speech), *_weaknesses(heard, speech, level_db(spoken))]


def _processing(heard: Samples, speech: Sequence[tuple[int, int]]) -> Iterator[Finding]:
    signs = processing_signs(heard, speech)
    if signs is None:
        yield Finding(
            "not_checked",
            "Noise suppression and automatic gain could not be checked. That needs a few seconds "
            "of silence and a few of speech.",
        )
    elif signs.suppression:
        yield Finding(
            "noise_suppression",
            "The room's sound vanishes or flickers in the pauses, a sign of noise suppression, "
            f"which also alters the voice. {_ENHANCEMENTS}.",
        )
    elif signs.automatic_gain:
        yield Finding(
            "automatic_gain",
            f"The room is {-signs.under_speech_db:.0f} dB louder in the pauses than under speech, "
            f"a sign of automatic gain, which hides changes of loudness. {_ENHANCEMENTS}.",
        )


def _weaknesses(
    heard: Samples, speech: Sequence[tuple[int, int]], level: float
) -> Iterator[Finding]:
    if level < QUIET_DB:
        yield Finding(
            "level",
            f"The speech is faint, at {-level:.0f} dB below full scale. Move the microphone "
            "closer, or raise the gain.",
        )
    if (snr := quality_of(heard, speech).snr_db) < _NOISY_DB:
        yield Finding(
            "noise",
            f"The speech is only {snr:.0f} dB above the room's noise. Move the microphone closer, "
            "or quieten the room.",
        )
    spectrum = sum(block.sum(axis=0) for block in power_spectra(heard, room.FRAME, room.HOP))
    if (reach := room.bandwidth_hz(np.asarray(spectrum))) < _NARROW_HZ:
        yield Finding(
            "bandwidth",
            f"The sound stops at {reach / 1000:.1f} kHz, as on a telephone or a Bluetooth headset. "
            "Use a wired microphone.",
        )
