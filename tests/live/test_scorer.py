import numpy as np
import pytest
import soundfile

from engine.audio.resampling import resample
from engine.classifiers.model import load_model
from engine.encoders.embedded import NO_SPEECH
from engine.errors import VoxlensError
from engine.live.baseline import NO_BASELINE
from engine.live.scorer import NOT_NUMBERS, BaselineState, LiveScorer
from engine.live.scoring import OTHER_VOICE
from engine.segmentation.speech import find_speech


def play(scorer, samples, block=4000):
    blocks = [samples[start : start + block] for start in range(0, len(samples), block)]
    return [reading for each in blocks for reading in scorer.feed(each)]


def scores(readings):
    return [reading.score for reading in readings if reading.score is not None]


def with_baseline(calm, rate=16000):
    scorer = LiveScorer(load_model(), rate)
    scorer.begin_baseline()
    play(scorer, calm)
    scorer.finish_baseline()
    return scorer


@pytest.mark.parametrize("rate", [16000, 44100])
def test_the_score_rises_with_agitation_and_is_absent_in_silence(voice, rate):
    calm, again, angry = (resample(voice[k], 16000, rate) for k in ["calm", "calm again", "angry"])
    scorer = with_baseline(calm, rate)
    assert np.median(scores(play(scorer, again))) < 0.3
    assert np.median(scores(play(scorer, angry))) > 0.8
    last = play(scorer, np.zeros(5 * rate, dtype=np.float32))[-1]
    assert (last.score, last.reason) == (None, NO_SPEECH)


def test_without_a_baseline_there_is_speech_but_no_score(voice):
    readings = play(LiveScorer(load_model(), 16000), voice["calm"])
    assert {(reading.score, reading.reason) for reading in readings} == {(None, NO_BASELINE)}
    heard = sum(end - start for reading in readings for start, end in reading.speech)
    offline = sum(span.length for span in find_speech(voice["calm"])) / 16000
    assert heard == pytest.approx(offline, rel=0.1)


def test_a_baseline_needs_three_seconds_and_ends_by_itself_at_ten(voice):
    scorer = LiveScorer(load_model(), 16000)
    scorer.begin_baseline()
    play(scorer, voice["calm"][:32000])
    with pytest.raises(VoxlensError, match=r"only 1\.\d s of speech"):
        scorer.finish_baseline()
    readings = play(scorer, voice["calm again"])
    ready = next(reading for reading in readings if reading.state is BaselineState.READY)
    assert 10 <= ready.baseline_speech <= 10.5
    assert all(reading.score is None for reading in readings if reading.time <= ready.time)


def test_block_size_gain_and_later_audio_change_no_score(voice):
    angry = voice["angry"]
    whole = play(with_baseline(voice["calm"]), angry)
    early = play(with_baseline(voice["calm"]), angry[: len(angry) // 2] / 8, block=777)
    assert len(scores(early)) > 5
    # The first few windows straddle the change of gain.
    np.testing.assert_allclose(scores(early[8:]), scores(whole[8 : len(early)]), atol=1e-3)


def test_when_behind_it_skips_to_the_present(voice):
    steady = play(with_baseline(voice["calm"]), voice["angry"])
    late = with_baseline(voice["calm"]).feed(voice["angry"])
    assert [(r.time, r.score) for r in late] == [(r.time, r.score) for r in steady[-4:]]


def test_a_change_of_speaker_is_pointed_out_within_a_round(voice, speech_data):
    files = sorted((speech_data / "emodb" / "audio").glob("08a??N*"))[:4]
    other = np.concatenate([soundfile.read(file, dtype="float32")[0] / 2 for file in files])
    scorer = with_baseline(voice["calm"])
    assert not any(reading.warning for reading in play(scorer, voice["calm again"][:72000]))
    # From when it fills the window, wherever in a round that falls.
    later = play(scorer, other)[7:]
    assert len(later) > 4
    assert {reading.warning for reading in later} == {OTHER_VOICE}


def test_a_window_or_baseline_with_a_sample_that_is_no_number_has_no_score(voice):
    scorer, spoilt = with_baseline(voice["calm"]), voice["angry"][:112_000].copy()
    spoilt[30_000] = np.nan
    readings = play(scorer, spoilt)
    refused = [reading for reading in readings if reading.reason == NOT_NUMBERS]
    assert [reading.score for reading in refused] == [None] * 7
    assert readings[-1].score > 0.5
    scorer.begin_baseline()
    play(scorer, spoilt)
    with pytest.raises(VoxlensError, match="not numbers"):
        scorer.finish_baseline()
