import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.audio.display import COARSE_BUCKET, Outline, RecentWaveform, read_excerpt, spectrogram

RATE = 16_000


def outline_of(samples):
    outline = Outline(len(samples), RATE)
    block = 16 * COARSE_BUCKET
    for first in reversed(range(0, len(samples), block)):
        outline.put(first, samples[first : first + block])
    return outline


@given(click=st.integers(0, 60 * RATE - 1), zoom=st.floats(-2.7, 1.77), lead=st.floats(0, 1))
def test_a_one_sample_click_shows_in_its_place_at_every_zoom(click, zoom, lead):
    samples = np.zeros(60 * RATE, dtype=np.float32)
    samples[click] = -0.75
    width = 10**zoom
    start = min(max(click / RATE - lead * width, 0), 60 - width)
    outline, close = outline_of(samples), read_excerpt(samples, RATE, start, start + width)
    times, values = outline.line(start, start + width, 100, close)
    assert values.min() == -0.75
    assert times[values.argmin()] == pytest.approx(click / RATE, abs=width / 100)
    assert len(values) <= 4 * 100 + 8
    assert outline.line(start, start + width, 100).values.min() == -0.75


def test_zoomed_far_in_the_line_is_the_samples():
    samples = np.linspace(-1, 0.5, RATE, dtype=np.float32)
    outline, close = outline_of(samples), read_excerpt(samples, RATE, 0.5, 0.6)
    times, values = outline.line(0.5, 0.5 + 2**-7, 500, close)
    assert np.array_equal(values, samples[8000:8126])
    assert times[0] == 0.5
    assert outline.peak == 1


def test_an_outline_comes_back_from_its_arrays():
    samples = np.random.default_rng(0).uniform(-1, 1, 5 * RATE).astype(np.float32)
    outline, again = outline_of(samples), Outline(len(samples), RATE)
    again.restore(outline.arrays())
    for columns in (10, 200):
        expected = outline.line(0, 5, columns).values
        assert again.line(0, 5, columns).values == pytest.approx(expected, abs=1e-3)


def test_a_single_sample_can_be_drawn():
    samples = np.array([0.5], dtype=np.float32)
    close = read_excerpt(samples, RATE, 0, 1 / RATE)
    assert outline_of(samples).line(0, 1 / RATE, 500, close).values.tolist() == [0.5]
    assert np.isfinite(spectrogram(close, 0, 1 / RATE, 10).decibels).all()


def test_a_stream_forgets_what_has_scrolled_away():
    recent = RecentWaveform(rate=2, seconds=2)
    assert len(recent.line().times) == 0
    for height in (1, 0.5, 0.25):
        recent.add(np.array([-height, height / 2], dtype=np.float32))
    assert recent.line().times.tolist() == [1, 1, 2, 2]
    assert recent.line().values.tolist() == [-0.5, 0.25, -0.25, 0.125]
    assert (recent.seconds, recent.peak) == (3, 0.5)


@pytest.mark.parametrize(("rate", "highest"), [(8000, 4000), (44_100, 8000), (48_000, 8000)])
def test_a_tone_appears_at_its_time_frequency_and_level(rate, highest):
    times = np.arange(4 * rate) / rate
    samples = (0.1 * np.sin(2 * np.pi * 1000 * times) * (times >= 2)).astype(np.float32)
    picture = spectrogram(read_excerpt(samples, rate, 1, 3), 1, 3, columns=10)
    silence, tone = picture.decibels[:5], picture.decibels[5:]
    assert picture.highest_hz == pytest.approx(highest, rel=0.01)
    assert silence.max() < -100
    assert tone.max(axis=1) == pytest.approx(-20, abs=0.2)
    assert tone.argmax(axis=1) * picture.highest_hz / tone.shape[1] == pytest.approx(1000, abs=5)
