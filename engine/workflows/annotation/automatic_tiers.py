"""Tiers that the machine suggests: speech, speaker turns and a transcript."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.annotations.tiers import SECOND, SPEECH, TRANSCRIPT, TURNS, Segment, Tier, TierKind
from engine.audio.decoding import probe_audio
from engine.audio.ranges import Sliceable
from engine.audio.samples import SPEECH_RATE
from engine.audio.spooled import SpooledAudio
from engine.encoders.registry import DEFAULT_TRANSCRIBER, find_transcriber
from engine.encoders.transcriber import language_code
from engine.errors import VoxlensError
from engine.exchange.files import check_writable_format, write_annotations
from engine.files import PathLike, check_outputs
from engine.locations import cache_folder
from engine.progress import Progress, ignore_progress
from engine.segmentation.speech import Span, detect_speech, spans_of
from engine.segmentation.transcripts import transcribe

_LOG = logging.getLogger("voxlens")


@dataclass(frozen=True)
class HeardSpeech:
    samples: Sliceable
    speech: list[Span]
    probabilities: NDArray[np.float32]
    duration: int
    """In ticks. Resampling can leave `samples` a fraction longer than the file."""
    notice: str

    def chance_of_speech(self, span: Span) -> float:
        return float(self.probabilities[span.chunks].mean())

    def tier(self, name: str, found: Iterable[tuple[Span, str, float]]) -> Tier:
        tick = SECOND // SPEECH_RATE
        segments = tuple(
            Segment(span.start * tick, min(span.end * tick, self.duration), label, True, confidence)
            for span, label, confidence in found
        )
        return Tier(name, TierKind.INTERVAL, segments)


def speech_tier(
    path: PathLike, progress: Progress = ignore_progress, *, channel: int | None = None
) -> Tier:
    """The confidence is the detector's mean probability of speech."""
    with hearing(path, channel, progress) as heard:
        return _speech(heard)


def turns_tier(
    path: PathLike,
    speakers: int | None = None,
    progress: Progress = ignore_progress,
    *,
    channel: int | None = None,
) -> Tier:
    """Labelled "speaker 1" and on, in order of first speech. None estimates how many there are."""
    _check_speakers(speakers)
    with hearing(path, channel, progress) as heard:
        return _turns(heard, speakers, progress)


def transcript_tier(
    path: PathLike,
    language: str | None = None,
    progress: Progress = ignore_progress,
    *,
    transcriber: str | None = None,
    channel: int | None = None,
) -> Tier:
    """A segment a phrase. None detects the language. The first use downloads the transcriber."""
    probe_audio(path)
    transcribe_heard = _transcription(language, transcriber, progress)
    with hearing(path, channel, progress) as heard:
        return transcribe_heard(heard)


def segment(
    audio: PathLike,
    *,
    speakers: int | None = None,
    transcript: bool = False,
    language: str | None = None,
    transcriber: str | None = None,
    channel: int | None = None,
    out: PathLike | None = None,
    progress: Progress = ignore_progress,
    note: Callable[[str], None] = _LOG.warning,
) -> list[Tier]:
    """The speech, the turns and, if asked, the transcript.

    `out` is written in the format that its suffix names; an .rttm holds only the turns.
    `note` is told of whatever the format cannot hold, and of a result that needs a second look.
    """
    _check_speakers(speakers)
    if (language or transcriber) and not transcript:
        raise VoxlensError("A language or a transcriber is only for a transcript. Ask for one too.")
    if out is not None:
        _check_output(Path(out), Path(audio), transcript)
    probe_audio(audio)
    transcribe_heard = _transcription(language, transcriber, progress) if transcript else None
    with hearing(audio, channel, progress) as heard:
        if heard.notice:
            note(f"{audio}: {heard.notice}")
        turns = _turns(heard, speakers, progress)
        tiers = [_speech(heard), turns, *([transcribe_heard(heard)] if transcribe_heard else [])]
    found = len({each.label for each in turns.segments})
    if not found:
        note(f"No speech was found in {audio}.")
    elif speakers is None:
        note(f"Speakers found: {found}. If that is wrong, give their number.")
    elif found < speakers:
        note(f"Only {found} of the {speakers} speakers could be told apart.")
    if out is not None:
        kept = [turns] if _holds_only_turns(Path(out)) else tiers
        for text in write_annotations(kept, out, duration=heard.duration, media=audio):
            note(text)
    return tiers


def _holds_only_turns(out: Path) -> bool:
    return out.suffix.lower() == ".rttm"


def _check_output(out: Path, audio: Path, transcript: bool) -> None:
    check_writable_format(out)
    check_outputs([out], [audio])
    if transcript and _holds_only_turns(out):
        raise VoxlensError(
            f"Cannot write a transcript to {out}: RTTM holds only turns. "
            "End the name in .TextGrid, .eaf or .csv."
        )


def _check_speakers(speakers: int | None) -> None:
    from engine.segmentation.turns import MOST_SPEAKERS

    if speakers is not None and not 1 <= speakers <= MOST_SPEAKERS:
        raise VoxlensError(
            f"Voxlens cannot look for {speakers} speakers. Give a number from 1 to "
            f"{MOST_SPEAKERS}, or leave it to be estimated."
        )


@contextmanager
def hearing(path: PathLike, channel: int | None, progress: Progress) -> Iterator[HeardSpeech]:
    progress("Reading the recording", 0, 0)
    with closing(SpooledAudio(cache_folder())) as samples:
        notice = samples.decode(path, channel, progress)
        progress("Finding speech", 0, 0)
        probabilities = detect_speech(samples).probabilities
        duration = int(probe_audio(path)[0] * SECOND)
        yield HeardSpeech(
            samples, spans_of(probabilities, len(samples)), probabilities, duration, notice
        )


def _speech(heard: HeardSpeech) -> Tier:
    return heard.tier(
        SPEECH, ((span, SPEECH, heard.chance_of_speech(span)) for span in heard.speech)
    )


def _turns(heard: HeardSpeech, speakers: int | None, progress: Progress) -> Tier:
    # Here, since they load scikit-learn, which would slow every `import voxlens` by a second.
    from engine.encoders.voice_models import best_voice_model
    from engine.segmentation.turns import find_turns

    turns = find_turns(heard.samples, heard.speech, best_voice_model(), speakers, progress)
    if all(turn.speaker == 0 for turn in turns):
        # With nobody to mistake the speaker for, the only doubt is whether it is speech.
        turns = [turn._replace(confidence=heard.chance_of_speech(turn.span)) for turn in turns]
    return heard.tier(TURNS, ((t.span, f"speaker {t.speaker + 1}", t.confidence) for t in turns))


def _transcription(
    language: str | None, name: str | None, progress: Progress
) -> Callable[[HeardSpeech], Tier]:
    """Checks the choices and fetches the weights now, so that neither fails after a long wait."""
    transcriber = find_transcriber(name or DEFAULT_TRANSCRIBER)
    code = language_code(language) if language else None
    transcriber.prepare(progress)

    def transcribe_heard(heard: HeardSpeech) -> Tier:
        if not heard.speech:
            return heard.tier(TRANSCRIPT, [])
        network = transcriber.load(progress)
        phrases = transcribe(heard.samples, heard.speech, network, code, progress)
        return heard.tier(TRANSCRIPT, phrases)

    return transcribe_heard
