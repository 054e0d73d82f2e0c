import json

import numpy as np

from engine.encoders.resemblyzer import RESEMBLYZER
from tests.encoders.clips import whole
from tests.encoders.resemblyzer_answers import ANSWERS, cases


def test_embeddings_equal_the_packages_own(speech_data):
    answers, clips = json.loads(ANSWERS.read_text()), cases(speech_data)
    embeddings = RESEMBLYZER.embed([whole(clips[name]) for name in answers])
    np.testing.assert_allclose(embeddings, list(answers.values()), atol=1e-4)
