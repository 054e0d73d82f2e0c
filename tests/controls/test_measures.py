import numpy as np
import pytest
import soundfile

from benchmarks.controls_faults import analysed
from engine.audio import traits
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Audio
from engine.audio.traits import measure_traits
from engine.confounds.controls import neighbours
from engine.confounds.controls.copies import find_copies
from engine.encoders import voice
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.evaluating.voices import Listener


def traits_of(samples, speech=()):
    return measure_traits(Audio(np.float32(samples), SPEECH_RATE, SPEECH_RATE), speech)


def unit(vectors):
    return np.float32(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


@pytest.fixture
def sentence(speech_data):
    return read_audio(speech_data / "emodb" / "audio" / "03a01Nc.flac").samples


def test_the_floor_is_the_noise_whatever_the_speech_its_echo_and_the_padding():
    noise = np.random.default_rng(0).normal(0, 0.001, 3 * SPEECH_RATE)
    loud = noise.copy()
    loud[16_000:34_000] *= 300
    speech = [(16_000, 32_000)]
    floor = traits_of(noise, speech).floor_db
    # White noise at -60 dB has 900 / 8000 of its power in the top band.
    assert floor[-1] == pytest.approx(-69.5, abs=1.5)
    assert traits_of(loud, speech).floor_db == pytest.approx(floor, abs=0.01)
    padded = traits_of(np.pad(loud, (0, 2 * SPEECH_RATE)), speech).floor_db
    assert padded[3:] == pytest.approx(floor[3:], abs=3)


@pytest.mark.parametrize("samples", [np.zeros(8000), np.ones(3), np.full(2000, 0.5)])
def test_audio_with_nothing_in_it_has_finite_traits(samples):
    assert all(np.isfinite(array).all() for array in traits_of(samples).arrays().values())


def test_traits_are_pinned_to_their_definition(sentence):
    measured = traits_of(sentence, [(1000, 24_000)])
    figures = [measured.floor_db.mean(), measured.signature[40], measured.contour.mean()]
    assert (traits.DEFINITION, figures) == (1, pytest.approx([-82.52, 0.04064, 71.17], rel=0.002))


def test_the_speaker_encoder_agrees_with_resemblyzer(sentence):
    """The figures are the published package's, as benchmarks/controls_parity.py prints them."""
    embedding = voice.embed_partials(voice.as_partial(sentence)[np.newaxis])[0]
    assert voice.identity().endswith("-d1")
    assert np.sort(embedding)[-4:] == pytest.approx([0.1958, 0.1971, 0.2032, 0.2681], abs=1e-3)


def test_a_long_recording_is_heard_in_pieces_and_its_copy_is_found(crema, tmp_path):
    own = crema[crema["speaker"] == "1001"]["file"]
    first, second = (
        np.concatenate([read_audio(file).samples for file in own[at:32:2]]) for at in (0, 1)
    )
    files = [tmp_path / name for name in ("first.wav", "second.wav", "first.mp3")]
    for file, samples in zip(files, [first, second, np.pad(first, (5000, 0))], strict=True):
        soundfile.write(file, samples / 2, SPEECH_RATE)
    analyses = analysed(files)
    assert find_copies([each.traits for each in analyses]).tolist() == [0, 1, 0]
    heard = [(Recording(f, f.name, f.name), a) for f, a in zip(files, analyses, strict=True)]
    prints = Listener(heard, ignore_progress).listen(["first.wav", "first.mp3"], 10)
    assert [len(each) for each in prints.values()] == [10, 10]
    assert np.dot(*(unit(each.mean(axis=0)) for each in prints.values())) > 0.93


def test_near_copies_are_proposed_when_the_vectors_are_cut_into_leaves(monkeypatch):
    monkeypatch.setattr(neighbours, "LEAF", 256)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(2000, 64))
    vectors = unit(np.vstack([vectors, vectors + random.normal(0, 0.2, vectors.shape)]))
    first, second = neighbours.nearest_pairs(vectors, 1).T
    assert (second - first == 2000).sum() > 1990


def test_links_join_in_chains():
    assert neighbours.linked_groups(6, [(4, 5), (1, 4), (0, 2)]).tolist() == [0, 1, 0, 3, 1, 1]
