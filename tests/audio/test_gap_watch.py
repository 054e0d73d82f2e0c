"""Streams are simulated here, so that an hour takes seconds and every loss is known."""

import numpy as np
import pytest

from engine.audio.gap_watch import Arrival, GapWatch
from engine.audio.live_channel import LiveChannel
from engine.audio.take_log import Gap

RATE, BLOCK = 48_000, 960


def watch(seconds, losses=None, stalls=None, drift=0.0, flagged=(), jitter=0.003):
    """`losses` and `stalls` give seconds by the block that they precede."""
    watcher, gaps, random = GapWatch(RATE), [], np.random.default_rng(0)
    lost = arrived = 0.0
    for block, delay in enumerate(random.exponential(jitter, 50 * seconds).tolist()):
        lost += (losses or {}).get(block, 0)
        ready = (block + 1) / 50 * (1 + drift) + lost
        arrived = max(ready + delay + (stalls or {}).get(block, 0), arrived + 0.002)
        gaps += watcher.add(BLOCK, Arrival(arrived, overflowed=block in flagged))
    return gaps


@pytest.mark.parametrize("drift", [-3e-4, 3e-4])
def test_an_hour_of_drift_and_stalls_is_no_gap(drift):
    random = np.random.default_rng(1)
    stalls = dict(
        zip(random.integers(0, 180_000, 2000), random.exponential(0.3, 2000), strict=True)
    )
    assert watch(3600, stalls={**stalls, 90_000: 20}, drift=drift) == []


@pytest.mark.parametrize("lost", [0.04, 0.25, 7])
def test_a_loss_is_found_at_its_place_and_length(lost):
    (gap,) = watch(20, losses={333: lost}, stalls={200: 0.8, 350: 0.3}, drift=1e-4)
    assert gap.frame == 333 * BLOCK
    assert gap.frames == pytest.approx(lost * RATE, abs=0.003 * RATE)


def test_losses_that_keep_coming_are_each_found():
    losses = dict.fromkeys(range(300, 1500, 60), 0.06)
    assert [gap.frame // BLOCK for gap in watch(40, losses)] == list(losses)


def test_an_overflow_flag_gives_the_place_and_counts_even_with_nothing_to_measure():
    short, long = watch(20, losses={500: 0.3}, stalls={495: 0.45}, flagged={200, 500})
    assert short == Gap(200 * BLOCK, 0)
    assert long.frame == 500 * BLOCK
    assert long.frames == pytest.approx(0.3 * RATE, abs=0.003 * RATE)


def test_a_steady_delay_that_the_device_calls_backlog_is_no_gap():
    watcher = GapWatch(RATE)
    for block in range(1500):
        behind = 0.2 if 300 < block < 1200 else 0
        assert watcher.add(BLOCK, Arrival(block / 50 + behind, behind)) == []


def test_the_second_channel_is_taken_only_while_the_first_has_never_had_sound():
    noise = np.random.default_rng(0).normal(size=(BLOCK, 2)).astype(np.float32)
    hiss, second, first = (noise * gains for gains in ([1e-4, 1e-4], [1e-4, 0.1], [0.1, 1e-4]))
    lone, shared = LiveChannel(), LiveChannel()
    for block in [*[hiss] * 500, first, *[second] * 3, *[hiss] * 500]:
        picked = lone.pick(block)
    assert np.array_equal(picked, hiss[:, 1])
    for block in [*[first] * 50, *[second] * 500]:
        assert np.array_equal(shared.pick(block), block[:, 0])
