import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.audio import simulated_rooms
from engine.audio.room_change import room_profile
from engine.audio.simulated_rooms import in_room

SOUND = np.random.default_rng(0).normal(0, 0.1, 8000).astype(np.float32)


@given(st.integers(0, 2**32 - 1), st.integers(1, 8000), st.sampled_from([0, 1e-4, 1, 9]))
def test_any_room_keeps_the_length_and_never_clips(seed, length, gain):
    heard = in_room(SOUND[:length] * gain, (seed, 0))
    assert heard.shape == (length,)
    assert np.abs(heard).max() <= 0.5001


def test_a_room_repeats_and_ignores_the_gain():
    np.testing.assert_allclose(in_room(SOUND / 20, (3, 1)), in_room(SOUND, (3, 1)), atol=1e-4)
    assert np.abs(in_room(SOUND, (3, 1)) - in_room(SOUND, (3, 2))).max() > 0.05


def test_cached_rooms_and_profiles_are_pinned_to_their_definitions():
    total = sum(np.abs(in_room(SOUND, (seed, 0))).mean() for seed in range(12))
    assert (simulated_rooms.DEFINITION, total) == (1, pytest.approx(1.2261, abs=1e-3))
    # A change here needs a new _DEFINITION in engine/live/circumstances.py.
    assert room_profile(SOUND).sum() == pytest.approx(-167.393, abs=0.01)
