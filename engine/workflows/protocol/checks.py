"""Whether a step's take can be used, and if not, what to do about it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.audio.decoding import UnreadableAudioError, read_audio
from engine.audio.microphone_check import ONLY_ZEROS, check_microphone
from engine.audio.quality import HEAVY_CLIPPING, Quality, quality_of
from engine.audio.resampling import resample
from engine.audio.room_change import room_profile
from engine.audio.samples import SPEECH_RATE, Audio
from engine.audio.take_log import STOPPED, TakeLog
from engine.live.baseline import LEAST_SPEECH_S, WANTED_SPEECH_S
from engine.protocols.step import Condition, Kind, Step
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window, cut_windows
from engine.workflows.protocol.voices import WINDOW_S, other_voice

_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE = 1.0, 0.1
_LEAST_LENGTH_SHARE = 0.5
_MOST_LOST_SHARE = 0.02


class Fault(NamedTuple):
    grave: bool
    """The take cannot be used."""
    message: str


class Checked(NamedTuple):
    quality: Quality
    faults: list[Fault]
    room: tuple[float, ...] = ()


def check_take(path: Path, step: Step, log: TakeLog, baseline: Path | None) -> Checked:
    """`baseline` is the visit's, if it has one by now."""
    audio = read_audio(path)
    samples = resample(audio.samples, audio.rate, SPEECH_RATE)
    speech = find_speech(samples)
    quality, faults = quality_of(samples, speech), list(_capture_faults(audio, step, log))
    if not np.any(audio.samples):
        return Checked(quality, [Fault(True, ONLY_ZEROS), *faults])
    if step.kind is not Kind.MICROPHONE_CHECK:
        faults += _sound_faults(quality, step, len(samples) / SPEECH_RATE)
        windows = cut_windows(samples, speech, WINDOW_S)
        comparable = step.condition is not Condition.BASELINE and not any(f.grave for f in faults)
        # A damaged or missing baseline must not keep this take out of the study.
        with suppress(UnreadableAudioError):
            if baseline and comparable and (caution := other_voice(windows, baseline)):
                faults.append(Fault(False, caution))
        return Checked(quality, faults, _room(windows))
    grave = {
        "no_speech": True,
        "clipping": quality.clipped > HEAVY_CLIPPING,
        "noise": "noise" in quality.faults(),
    }
    findings = check_microphone(audio.samples, audio.rate, speech)
    return Checked(quality, faults + [Fault(grave.get(f.kind, False), f.message) for f in findings])


def _room(windows: list[Window]) -> tuple[float, ...]:
    levels = np.median([room_profile(each.samples) for each in windows], axis=0) if windows else ()
    return tuple(round(float(level), 1) for level in levels)


def _capture_faults(audio: Audio, step: Step, log: TakeLog) -> Iterator[Fault]:
    frames, whole = len(audio.samples), step.frames(audio.rate)
    if frames < whole:
        cause = "" if log.ended in (STOPPED, "") else f" ({log.ended.rstrip('.')})"
        yield Fault(
            frames < _LEAST_LENGTH_SHARE * whole,
            f"It was cut short at {frames / audio.rate:.1f} of {step.seconds:g} s{cause}.",
        )
    if log.gaps:
        amount = f"{log.lost_s:.2f} s of sound was" if log.lost_s >= 0.01 else "A few samples were"
        yield Fault(
            log.lost_s * audio.rate > _MOST_LOST_SHARE * frames,
            f"{amount} lost. Close other programs, and check the microphone's cable.",
        )


def _sound_faults(quality: Quality, step: Step, seconds: float) -> Iterator[Fault]:
    if not quality.speech_s:
        yield Fault(True, "No speech was heard. Check that the right microphone is chosen.")
        return
    heard = f"only {np.floor(quality.speech_s * 10) / 10:.1f} s of speech"
    if step.condition is Condition.BASELINE and quality.speech_s < WANTED_SPEECH_S:
        yield Fault(
            quality.speech_s < LEAST_SPEECH_S,
            f"The baseline has {heard}. It needs {LEAST_SPEECH_S:g} s, and "
            f"{WANTED_SPEECH_S:g} s is better.",
        )
    elif quality.speech_s < max(_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE * seconds):
        yield Fault(True, f"It has {heard}. Check that the instructions were understood.")
    if "clipping" in quality.faults():
        yield Fault(
            quality.clipped > HEAVY_CLIPPING,
            f"{quality.clipped:.1%} of the speech is clipped: it was too loud for the microphone. "
            "See that they have not come closer to it. If you have to lower its gain, record the "
            "baseline and both halves of each task at the new gain.",
        )
    if "noise" in quality.faults():
        yield Fault(
            True,
            f"The speech is only {quality.snr_db:.0f} dB above the noise. Quieten the room, or "
            "bring the microphone closer.",
        )
