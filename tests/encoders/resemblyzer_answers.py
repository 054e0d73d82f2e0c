"""Write resemblyzer_answers.json with the Resemblyzer package, which the tests do not install.

pip install librosa && pip install --no-deps Resemblyzer==0.1.4
python -m tests.encoders.resemblyzer_answers ../shared/data
"""

import json
import sys
from pathlib import Path

import numpy as np
import soundfile

ANSWERS = Path(__file__).with_suffix(".json")


def cases(data):
    files = sorted((data / "emodb" / "audio").glob("03a??N*"))
    clips = [soundfile.read(file, dtype="float32")[0] for file in files]
    pause = np.zeros(12_345, dtype=np.float32)
    return {
        "shorter than a partial": clips[0][:16_000],
        "quiet": clips[1] / 50,
        "long, with pauses": np.concatenate([part for clip in clips for part in (clip, pause)]),
    }


if __name__ == "__main__":
    from resemblyzer import VoiceEncoder, preprocess_wav

    encoder = VoiceEncoder("cpu")
    answers = {
        name: [round(float(x), 5) for x in encoder.embed_utterance(preprocess_wav(samples))]
        for name, samples in cases(Path(sys.argv[1])).items()
    }
    ANSWERS.write_text(json.dumps(answers) + "\n")
