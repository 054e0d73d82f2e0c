import numpy as np
import pytest

from engine.audio.prosody import measure_prosody
from engine.audio.tempo import at_speed

RATE = 16_000


def played(samples, frames, speed):
    blocks, places = zip(*at_speed(samples, RATE, frames, speed), strict=True)
    return np.concatenate(blocks), places


def test_at_its_own_speed_a_stretch_is_untouched():
    samples = np.arange(RATE, dtype=np.float32)
    sound, places = played(samples, range(123, 4567), 1)
    assert np.array_equal(sound, samples[123:4567])
    assert places[-1] == 4567


@pytest.mark.parametrize("speed", [0.25, 0.5, 0.75, 1.5])
def test_speed_changes_the_length_and_keeps_pitch_and_level(speed):
    phase = 2 * np.pi * 110 * np.arange(3 * RATE) / RATE
    voice = sum(0.2 / n * np.sin(n * phase) for n in range(1, 8)).astype(np.float32)
    sound, places = played(voice, range(RATE, 2 * RATE), speed)
    assert len(sound) == pytest.approx(RATE / speed, rel=0.02)
    assert (list(places), places[-1]) == (sorted(places), 2 * RATE)
    steady = measure_prosody(sound[800:-2400], RATE)
    assert steady.pitch_hz[5:-5] == pytest.approx(110, abs=1)
    assert steady.intensity_db[5:-5] == pytest.approx(20 * np.log10(voice.std()), abs=0.5)


def test_nothing_outside_the_stretch_is_heard():
    samples = np.ones(RATE, dtype=np.float32)
    samples[4000:8000] = 0
    assert not played(samples, range(4000, 8000), 0.5)[0].any()
