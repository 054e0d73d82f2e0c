"""Transcribing the speech that was found, and nothing else, a passage at a time."""

import math
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from statistics import fmean
from typing import NamedTuple, Protocol

from engine.audio.ranges import Sliceable
from engine.audio.samples import SPEECH_RATE, Samples
from engine.progress import Progress
from engine.segmentation.speech import Span, total_length, within
from engine.segmentation.windows import pack, window_over

# Whisper hears 30 s, and a window adds a little on either side.
_LONGEST_PASSAGE = 29 * SPEECH_RATE
_PASSAGES_FOR_LANGUAGE = 3
_SHORTEST_REMAINDER = SPEECH_RATE
_SHORTEST_PHRASE = SPEECH_RATE // 10
_TIMING_ERROR = SPEECH_RATE * 3 // 10
_PHRASE_PAUSE = SPEECH_RATE // 2
WIDE_STOPS = ("\u3002", "\uff1f", "\uff01")
_STOPS = (".", "?", "!", "\u061f", "\u0964", *WIDE_STOPS)
# Whisper's own tests for silence, for a guess, and for text that repeats itself.
_NO_SPEECH, _GUESS, _LOOP_COMPRESSION = 0.6, 0.37, 2.4


class Phrase(NamedTuple):
    span: Span
    text: str
    confidence: float
    """The geometric mean of its words' probabilities."""


class Word(NamedTuple):
    text: str
    """With any space before it and any punctuation after it."""
    end: int
    """In samples of what was heard."""
    log_chance: float


class Hearing(NamedTuple):
    words: list[Word]
    no_speech: float
    """The chance that nobody speaks in the passage."""


class Recogniser(Protocol):
    def detect_language(self, passages: Sequence[Samples]) -> str: ...

    def hear(self, passage: Samples, language: str) -> Hearing: ...


def transcribe(
    samples: Sliceable,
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
        fullest = sorted(passages, key=total_length)[-_PASSAGES_FOR_LANGUAGE:]
        language = recogniser.detect_language([window_over(samples, p).samples for p in fullest])
    phrases: list[Phrase] = []
    for done, passage in enumerate(passages):
        progress("Transcribing", done, len(passages))
        phrases += _phrases_in(samples, passage, recogniser, language)
    progress("Transcribing", len(passages), len(passages))
    return phrases


def _phrases_in(
    samples: Sliceable, speech: list[Span], recogniser: Recogniser, language: str
) -> Iterator[Phrase]:
    """Listens again from wherever the recogniser stopped short."""
    while True:
        window = window_over(samples, speech)
        origin = window.span.start - int(window.speech.argmax())
        hearing = recogniser.hear(window.samples, language)
        if not hearing.words or _is_invented(hearing):
            return
        before = total_length(speech)
        words = [word._replace(end=_snapped(origin + word.end, speech)) for word in hearing.words]
        for phrase in _grouped(words, speech):
            spoken = within(speech, 0, phrase[-1].end)
            text = "".join(word.text for word in phrase).strip()
            if spoken and any(character.isalnum() for character in text):
                span = Span(spoken[0].start, spoken[-1].end)
                yield Phrase(span, text, 0.0 if _loops(text) else _confidence(phrase))
            speech = within(speech, phrase[-1].end, len(samples))
        if not _SHORTEST_REMAINDER <= total_length(speech) < before:
            return


def _snapped(end: int, speech: Sequence[Span]) -> int:
    """A word that ends in or near a pause is taken to end where the pause begins."""
    for span, following in zip_longest(speech, speech[1:]):
        resumes = following.start + _TIMING_ERROR // 2 if following else math.inf
        if span.end - _TIMING_ERROR <= end < resumes:
            return span.end
    return end


def _grouped(words: Sequence[Word], speech: Sequence[Span]) -> list[list[Word]]:
    """Sentences, also cut at long pauses. Words that have no time of their own join a neighbour."""
    pauses = {a.end for a, b in pairwise(speech) if b.start - a.end >= _PHRASE_PAUSE}
    phrases = [[words[0]]]
    start = speech[0].start
    for last, word in pairwise(words):
        complete = last.text.endswith(_STOPS) or last.end in pauses
        if complete and last.end - start >= _SHORTEST_PHRASE and word.end > last.end:
            phrases.append([])
            start = last.end
        phrases[-1].append(word)
    return phrases


def _confidence(words: Sequence[Word]) -> float:
    return math.exp(fmean(word.log_chance for word in words))


def _is_invented(hearing: Hearing) -> bool:
    return hearing.no_speech > _NO_SPEECH and _confidence(hearing.words) < _GUESS


def _loops(text: str) -> bool:
    return len(text.encode()) > _LOOP_COMPRESSION * len(zlib.compress(text.encode()))
