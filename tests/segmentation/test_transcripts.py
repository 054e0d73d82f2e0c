import math

import numpy as np
import pytest

from engine.progress import ignore_progress
from engine.segmentation.speech import Span
from engine.segmentation.transcripts import Hearing, Word, transcribe

RATE = 16000


class Script:
    """Gives its hearings in order. A passage begins 0.25 s before its first speech."""

    def __init__(self, *hearings):
        self.hearings, self.lengths, self.languages = list(hearings), [], []

    def detect_language(self, passages):
        return "pl"

    def hear(self, passage, language):
        self.lengths.append(len(passage) / RATE)
        self.languages.append(language)
        return self.hearings.pop(0) if self.hearings else Hearing([], 0)


def heard(*words, chance=0.9, no_speech=0.0):
    timed = [Word(text, round((0.25 + end) * RATE), math.log(chance)) for text, end in words]
    return Hearing(timed, no_speech)


def phrases(speech, script, language=None):
    samples = np.random.default_rng(0).standard_normal(100 * RATE, dtype=np.float32)
    spans = [Span(round(start * RATE), round(end * RATE)) for start, end in speech]
    found = transcribe(samples, spans, script, language, ignore_progress)
    return [(span.start / RATE, span.end / RATE, text, chance) for span, text, chance in found]


def test_phrases_end_at_stops_and_pauses_and_lie_on_the_speech():
    script = Script(heard((" Yes.", 1), (" Well", 2.2), (" I", 3.5), (" went.", 4.9)))
    assert phrases([(10, 12), (13, 15)], script) == [
        (10, 11, "Yes.", pytest.approx(0.9)),
        (11, 12, "Well", pytest.approx(0.9)),
        (13, 15, "I went.", pytest.approx(0.9)),
    ]


def test_speech_after_the_last_word_is_heard_again():
    script = Script(heard((" One.", 2)), heard((" Two.", 4)))
    assert [each[:3] for each in phrases([(10, 16)], script)] == [
        (10, 12, "One."),
        (12, 16, "Two."),
    ]


def test_only_speech_is_heard_in_passages_that_fit_and_in_one_language():
    script = Script()
    phrases([(1, 61), (90, 91)], script)
    assert script.lengths == [20.5, 20.5, 20.5, 1.5]
    assert set(script.languages) == {"pl"}


def test_a_guess_at_what_is_probably_not_speech_is_dropped():
    assert phrases([(1, 2)], Script(heard((" Thanks.", 1), chance=0.2, no_speech=0.9))) == []
    assert phrases([(1, 2)], Script(heard((" Thanks.", 1), chance=0.2, no_speech=0.1)))


def test_a_loop_has_no_confidence():
    [(*_, confidence)] = phrases([(1, 2)], Script(heard(*[(" again", 1)] * 40)))
    assert confidence == 0
