"""A model and its recipe, as the first Voxlens wrote them."""

from pathlib import Path

import numpy as np

from engine.classifiers.model import load_model
from engine.classifiers.recipe import load_recipe
from engine.workflows.predict import predict

FIRST = Path(__file__).with_name("format_1")


def test_they_still_open_and_score_as_they_did(speech_data):
    model, audio = load_model(FIRST / "starter.voxmodel"), speech_data / "emodb" / "audio"
    assert model.card.recipe == load_recipe(FIRST / "starter.toml")
    files = [audio / f"03{name}.flac" for name in ("a01Wa", "a04Fd", "b01Nb")]
    scores = predict(files, baseline=sorted(audio.glob("03a??N*")), model=model)["score"]
    np.testing.assert_allclose(scores, [0.99967, 0.99586, 0.0569], atol=1e-4)
