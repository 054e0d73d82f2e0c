import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.audio.decoding import read_audio
from engine.audio.level import gain_for_detection
from engine.segmentation.silero import Silero
from engine.segmentation.speech import (
    CHUNK,
    Span,
    detect_speech,
    find_speech,
    silero_probabilities,
    spans_of,
)
from engine.segmentation.windows import cut_windows, pack

SILERO = """
import sys, numpy, torch, silero_vad
samples = torch.from_numpy(numpy.load(sys.argv[1]))
numpy.save(sys.argv[1], silero_vad.load_silero_vad(onnx=True).audio_forward(samples, 16000)[0])
"""


def as_mask(spans, length):
    mask = np.zeros(length, dtype=bool)
    for start, end in spans:
        mask[start:end] = True
    return mask


def test_probabilities_match_the_silero_package(speech_data, tmp_path):
    samples = read_audio(speech_data / "conversation" / "sample.wav").samples
    np.save(tmp_path / "a.npy", samples - samples.mean())
    # In another process, because importing the package sets torch to one thread.
    subprocess.run([sys.executable, "-c", SILERO, tmp_path / "a.npy"], check=True)
    np.testing.assert_allclose(
        silero_probabilities(samples, 1), np.load(tmp_path / "a.npy"), atol=1e-4
    )


def test_a_stream_may_be_heard_in_pieces(voice):
    samples, detector = voice["calm"], Silero()
    pieces = [detector.hear(each, 0, 2) for each in np.split(samples, [0, CHUNK, 40 * CHUNK])]
    np.testing.assert_allclose(np.concatenate(pieces), Silero().hear(samples, 0, 2), atol=1e-5)


def test_speech_agrees_with_the_reference_turns(speech_data):
    samples = read_audio(speech_data / "conversation" / "sample.wav").samples
    turns = np.loadtxt(speech_data / "conversation" / "sample.rttm", usecols=(3, 4)).cumsum(axis=1)
    reference = as_mask((turns * 16000).astype(int), len(samples))
    assert (as_mask(find_speech(samples), len(samples)) == reference).mean() > 0.95


@pytest.mark.parametrize("name", ["1008_IEO_ANG_HI", "1029_WSI_FEA_XX", "1003_ITH_ANG_XX"])
def test_shouts_that_silero_alone_misses_are_speech(speech_data, name):
    samples = read_audio(speech_data / "crema-d" / name[:4] / f"{name}.opus").samples
    alone = spans_of(silero_probabilities(samples, gain_for_detection(samples)), len(samples))
    assert sum(span.length for span in alone) < 12000
    assert sum(span.length for span in find_speech(samples)) > 16000


def test_the_size_of_a_block_changes_no_probability(speech_data, monkeypatch):
    shout = read_audio(speech_data / "crema-d" / "1008" / "1008_IEO_ANG_HI.opus").samples
    whole = detect_speech(shout)
    monkeypatch.setattr("engine.segmentation.speech._BLOCK", 5000)
    np.testing.assert_allclose(detect_speech(shout), whole, atol=1e-4)


def test_gain_and_offset_change_nothing(voice):
    assert find_speech(voice["calm"] / 512) == find_speech(voice["calm"])
    assert find_speech(voice["calm"] + np.float32(0.25)) == find_speech(voice["calm"])


def test_silence_and_noise_hold_no_speech(speech_data):
    noises = [read_audio(file, rate=16000).samples for file in speech_data.glob("noise/*/*.ogg")]
    hiss = np.random.default_rng(0).normal(0, 1e-4, 48000).astype(np.float32)
    quiet = [np.zeros(48000, np.float32), np.ones(48000, np.float32), hiss, hiss[:1], hiss[:0]]
    assert len(noises) == 12
    assert [find_speech(samples) for samples in noises + quiet] == [[]] * 17


@pytest.mark.parametrize(
    ("probabilities", "chunks"),
    [
        ([0.4] * 20, []),
        ([0] * 5 + [0.9] * 7 + [0] * 5, []),
        ([0] * 3 + [0.4] * 2 + [0.9] + [0.4] * 9 + [0] * 5, [(5, 15)]),
        ([0] * 5 + [0.9] * 5 + [0] * 3 + [0.9] * 5 + [0] * 5, [(5, 18)]),
        ([0] * 5 + [0.9] * 8 + [0] * 4 + [0.9] * 8 + [0] * 5, [(5, 13), (17, 25)]),
    ],
)
def test_thresholds_pauses_and_blips(probabilities, chunks):
    spans = spans_of(np.array(probabilities), len(probabilities) * CHUNK)
    assert spans == [(first * CHUNK - 480, last * CHUNK + 480) for first, last in chunks]


@given(st.lists(st.integers(1, 200_000), max_size=20), st.integers(16_000, 160_000))
def test_windows_hold_all_the_speech_once_and_are_never_too_long(steps, longest):
    edges = np.cumsum(steps[: len(steps) // 2 * 2], dtype=int).reshape(-1, 2)
    speech = [Span(*edge) for edge in edges.tolist()]
    windows = pack(speech, longest)
    pieces = [span for window in windows for span in window]
    assert np.array_equal(as_mask(pieces, sum(steps)), as_mask(speech, sum(steps)))
    assert all(before.end <= after.start for before, after in pairwise(pieces))
    assert all(window[-1].end - window[0].start <= longest for window in windows)


def test_every_window_has_the_same_speech_level(voice):
    samples = np.concatenate([voice["calm"] / 4, voice["angry"]])
    levels = [w.samples[w.speech].std() for w in cut_windows(samples, find_speech(samples), 3)]
    assert len(levels) > 5
    np.testing.assert_allclose(levels, 0.05, rtol=1e-3)
