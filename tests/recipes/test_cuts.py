import numpy as np
import pytest

from engine.classifiers.recipe import load_recipe
from engine.classifiers.recipe_tables import WindowSettings
from engine.segmentation.speech import Span

SECOND = 16000
# Every sample says where it lay, and none is zero.
RAMP = np.arange(1, 60 * SECOND + 1, dtype=np.float32) / 2**20


def spans(*seconds):
    return [Span(round(start * SECOND), round(end * SECOND)) for start, end in seconds]


def part(start, end):
    return RAMP[round(start * SECOND) : round(end * SECOND)]


def test_long_pauses_become_a_tenth_of_a_second_and_the_remainder_goes():
    speech = spans((1, 9), (9.5, 13), (20, 36), (36.6, 55))
    first, second = load_recipe("confounds-egemaps").windows.windows_in(RAMP, speech)
    gap = np.zeros(SECOND // 10)
    np.testing.assert_array_equal(first.samples, np.hstack([part(1, 13), gap, part(20, 27.9)]))
    np.testing.assert_array_equal(
        second.samples, np.hstack([part(27.9, 36), gap, part(36.6, 48.4)])
    )
    assert [first.span, second.span] == spans((1, 27.9), (27.9, 48.4))
    assert first.speech.sum() == 19.4 * SECOND
    assert load_recipe("confounds-egemaps").windows.windows_in(RAMP, spans((0, 19.9))) == []


def test_removing_silence_leaves_speech_alone():
    windows = load_recipe("fuser-xvector-svm").windows.windows_in(RAMP, spans((1, 4), (4.2, 8)))
    np.testing.assert_array_equal(windows[0].samples, np.hstack([part(1, 4), part(4.2, 6.2)]))
    assert [window.span for window in windows] == spans((1, 6.2), (6.2, 8))


def test_chunks_keep_their_pauses_but_one_with_no_speech_goes():
    cut = load_recipe("stress-byols-5s-mlp").windows
    windows = cut.windows_in(part(0, 17), spans((1, 5.1), (14, 16)))
    assert [window.span for window in windows] == spans((1, 5), (14, 15), (15, 16))
    np.testing.assert_array_equal(windows[1].samples, part(10, 15))
    (whole,) = cut.whole().windows_in(RAMP, spans((1, 5.1), (14, 16)))
    np.testing.assert_array_equal(whole.samples, RAMP)


@pytest.mark.parametrize("cut", ["pauses", "joined", "chunks", "whole"])
def test_gain_counts_only_where_the_level_is_kept(cut):
    def level(setting, gain):
        settings = WindowSettings(cut=cut, level=setting)
        return settings.windows_in(RAMP * gain, spans((1, 4)))[0].samples.std()

    assert level("normalised", 0.5) == pytest.approx(level("normalised", 1))
    assert level("recorded", 0.5) == pytest.approx(level("recorded", 1) / 2)


def test_a_live_window_is_never_dropped_as_a_remainder():
    (window,) = load_recipe("confounds-egemaps").windows.live_window(RAMP, spans((1, 2), (4, 5)))
    assert len(window.samples) == 2.1 * SECOND
