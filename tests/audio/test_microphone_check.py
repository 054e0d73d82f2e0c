import numpy as np
import pytest

from benchmarks.live_microphone_check import gate, level_out, suppress
from engine.audio.microphone_check import check_microphone
from engine.audio.resampling import resample
from engine.segmentation.speech import find_speech

RATE = 16_000


def hiss(samples, below_db):
    noise = np.random.default_rng(0).normal(size=len(samples))
    return samples + noise * samples.std() / 10 ** (below_db / 20)


@pytest.fixture(scope="module")
def room(voice):
    return hiss(np.pad(voice["calm"][: 8 * RATE], (3 * RATE, 0)), 22).astype(np.float32)


@pytest.mark.parametrize(
    ("treat", "kinds"),
    [
        (lambda x: x, []),
        (lambda x: x * 0, ["zeros"]),
        (lambda x: x[: 2 * RATE], ["no_speech"]),
        (lambda x: x[3 * RATE : 5 * RATE], ["not_checked"]),
        (lambda x: x / 100, ["level"]),
        (lambda x: np.clip(x * 4, -1, 1), ["clipping"]),
        (lambda x: hiss(x, 6), ["noise"]),
        (lambda x: resample(resample(x, RATE, 8000), 8000, RATE), ["bandwidth"]),
        (lambda x: gate(x, 120), ["noise_suppression"]),
        (lambda x: gate(x, 20), ["noise_suppression"]),
        (lambda x: suppress(x, 25, 0), ["noise_suppression"]),
        (lambda x: 4 * level_out(x, 15), ["automatic_gain"]),
    ],
)
def test_each_fault_is_named_and_no_other(room, treat, kinds):
    samples = treat(room).astype(np.float32)
    findings = check_microphone(resample(samples, RATE, 48_000), 48_000, find_speech(samples))
    assert [finding.kind for finding in findings] == kinds
