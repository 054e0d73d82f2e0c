import numpy as np
import pytest

import voxlens
from engine.audio.resampling import resample
from engine.audio.take import Take
from engine.live.scorer import LiveScorer


def test_a_saved_take_replays_to_its_live_trace(voice, tmp_path):
    """The model is ready late, the baseline is ended by hand, and blocks come in any size."""
    rate, late = 44100, 30_000
    parts = [voice["calm"][:112_000], voice["angry"][:96_000]]
    calm, angry = (resample(part, 16000, rate) for part in parts)
    take, scorer = Take(tmp_path, rate), LiveScorer(voxlens.load_model(), rate, start=late)
    take.write(np.zeros(late, dtype=np.float32))
    readings = []
    for part, action in [(calm, scorer.begin_baseline), (angry, scorer.finish_baseline)]:
        action()
        for block in np.split(part, np.arange(7001, len(part), 7001)):
            take.write(block)
            readings += scorer.feed(block)
    take.add_baseline(*readings[-1].baseline_span)
    take.close()

    live = [each for each in readings if each.score is not None]
    replayed = voxlens.replay(take.path).dropna(subset="score")
    assert len(live) > 8
    assert replayed["end"].tolist() == [each.time for each in live]
    for name in ("score", "low", "high"):
        np.testing.assert_allclose(replayed[name], [getattr(r, name) for r in live], atol=1e-4)
    assert (replayed["low"] < replayed["score"]).all()
    assert replayed["pitch_hz"].median() > 1.3 * replayed["baseline_pitch_hz"].iloc[0]


def test_a_baseline_that_cannot_be_used_is_an_error(voice, tmp_path):
    take = Take(tmp_path, 16000)
    take.write(voice["calm"][:16000])
    take.close()
    with pytest.raises(voxlens.VoxlensError, match="It needs 3 s"):
        voxlens.replay(take.path, baseline=take.path)
