"""Transcribing the speech that was found, and nothing else, a passage at a time."""

import zlib
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple, Protocol

from engine.audio.samples import SPEECH_RATE, Samples
from engine.progress import Progress
from engine.segmentation.speech import Span
from engine.segmentation.windows import pack, window_over

# Whisper hears 30 s, and a window adds a little on either side.
_LONGEST_PASSAGE = 29 * SPEECH_RATE
_PASSAGES_FOR_LANGUAGE = 3
_SHORTEST_REMAINDER = SPEECH_RATE
_SHORTEST_PHRASE = SPEECH_RATE // 10
# Whisper's own tests for silence, for a guess, and for text that repeats itself.
_NO_SPEECH, _GUESS, _LOOP_COMPRESSION = 0.6, 0.37, 2.4


class Phrase(NamedTuple):
    span: Span
    text: str
    confidence: float
    """The geometric mean of its tokens' probabilities."""


class Hearing(NamedTuple):
    phrases: list[Phrase]
    no_speech: float
    """The chance that nobody speaks in the passage."""


class Recogniser(Protocol):
    def detect_language(self, passages: Sequence[Samples]) -> str: ...

    def hear(self, passage: Samples, language: str) -> Hearing: ...


def transcribe(
    samples: Samples,
    speech: Sequence[Span],
    recogniser: Recogniser,
    language: str | None,
    progress: Progress,
) -> list[Phrase]:
    """In order and apart, each starting and ending in `speech`, which must not be empty."""
    passages = pack(speech, _LONGEST_PASSAGE)
    if language is None:
        # Once for the recording: a lone "yes" could be in any language.
        progress("Detecting the language", 0, 0)
        fullest = sorted(passages, key=_amount)[-_PASSAGES_FOR_LANGUAGE:]
        language = recogniser.detect_language([window_over(samples, p).samples for p in fullest])
    phrases: list[Phrase] = []
    for done, passage in enumerate(passages):
        progress("Transcribing", done, len(passages))
        phrases += _phrases_in(samples, passage, recogniser, language)
    progress("Transcribing", len(passages), len(passages))
    return phrases


def _phrases_in(
    samples: Samples, speech: list[Span], recogniser: Recogniser, language: str
) -> Iterator[Phrase]:
    """Listens again from wherever the recogniser stopped short."""
    while True:
        window = window_over(samples, speech)
        origin = window.span.start - int(window.speech.argmax())
        hearing = recogniser.hear(window.samples, language)
        if not hearing.phrases or _is_invented(hearing):
            return
        before = _amount(speech)
        for span, text, confidence in hearing.phrases:
            spoken = _within(speech, origin + span.start, origin + span.end)
            if _amount(spoken) < _SHORTEST_PHRASE:
                continue
            if any(character.isalnum() for character in text):
                placed = Span(spoken[0].start, spoken[-1].end)
                yield Phrase(placed, text, 0.0 if _loops(text) else confidence)
            speech = _within(speech, spoken[-1].end, len(samples))
        if not _SHORTEST_REMAINDER <= _amount(speech) < before:
            return


def _is_invented(hearing: Hearing) -> bool:
    confidence = fmean(phrase.confidence for phrase in hearing.phrases)
    return hearing.no_speech > _NO_SPEECH and confidence < _GUESS


def _loops(text: str) -> bool:
    return len(text.encode()) > _LOOP_COMPRESSION * len(zlib.compress(text.encode()))


def _within(speech: Sequence[Span], start: int, end: int) -> list[Span]:
    parts = [Span(max(span.start, start), min(span.end, end)) for span in speech]
    return [part for part in parts if part.length > 0]


def _amount(speech: Sequence[Span]) -> int:
    return sum(span.length for span in speech)
