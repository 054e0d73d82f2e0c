from dataclasses import astuple

import numpy as np
import pytest

from engine.audio.delivery import Delivery, RunningDelivery, measure_delivery


@pytest.mark.parametrize(("pitch", "rate"), [(110, 3), (230, 6)])
def test_a_hummed_rhythm_gives_its_pitch_level_and_rate(pitch, rate):
    times = np.arange(3 * 16000) / 16000
    voice = sum(np.sin(2 * np.pi * pitch * k * times) / k for k in range(1, 6))
    sound = (0.1 * voice * (1.2 - np.cos(2 * np.pi * rate * times))).astype(np.float32)
    found = measure_delivery(np.pad(sound, 8000), [(8000, 8000 + len(sound))])
    assert found.pitch_hz == pytest.approx(pitch, rel=0.01)
    assert found.loudness_db == pytest.approx(20 * np.log10(sound.std()), abs=0.01)
    assert found.rate == pytest.approx(rate, rel=0.02)


def test_what_cannot_be_measured_is_absent():
    hiss = np.random.default_rng(0).normal(0, 0.1, 16000).astype(np.float32)
    assert measure_delivery(hiss, []) == Delivery()
    assert measure_delivery(hiss, [(0, 16000)]) == Delivery(None, pytest.approx(-20, abs=0.1), None)


def test_a_window_of_a_stream_measures_the_same_whatever_came_before(voice):
    running, speech = RunningDelivery(), [(4000, 30000), (34000, 56000)]
    for start in [1, 0, 8000, 16000, 88000]:
        window = voice["calm"][start : start + 56000]
        found = astuple(running.measure(window, start, speech))
        assert found == pytest.approx(astuple(RunningDelivery().measure(window, start, speech)))
        assert found == pytest.approx(astuple(measure_delivery(window, speech)), rel=0.1)
