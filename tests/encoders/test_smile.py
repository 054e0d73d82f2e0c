import numpy as np
import pytest
import soundfile

from engine.encoders.smile import COMPARE, EGEMAPS
from engine.workflows.embed import embed
from tests.encoders.clips import whole

opensmile = pytest.importorskip("opensmile")


@pytest.mark.parametrize(("encoder", "name"), [(EGEMAPS, "eGeMAPSv02"), (COMPARE, "ComParE_2016")])
def test_features_are_opensmiles_own(encoder, name, voice):
    samples = voice["angry"][:32_000]
    functionals, descriptors = (
        opensmile.Smile(opensmile.FeatureSet[name], level).process_signal(samples, 16000)
        for level in ("func", "lld")
    )
    assert encoder.columns() == list(functionals.columns)
    np.testing.assert_array_equal(encoder.embed([whole(samples)]), functionals)
    np.testing.assert_array_equal(encoder.frames([whole(samples)])[0], descriptors)


def test_peaks_past_full_scale_are_clipped_and_not_wrapped(voice):
    loud = 4 * voice["angry"][:32_000]
    assert loud.max() > 1
    np.testing.assert_array_equal(*EGEMAPS.embed([whole(loud), whole(loud.clip(-1, 0.99997))]))


def test_embed_names_the_columns(voice, tmp_path):
    soundfile.write(tmp_path / "calm.wav", voice["calm"][:48_000], 16000)
    frame = embed(tmp_path / "calm.wav", encoder="egemaps")
    # 120 Hz is 25.5 semitones above 27.5 Hz.
    assert frame["F0semitoneFrom27.5Hz_sma3nz_percentile50.0"][0] == pytest.approx(25.5, abs=1.5)
