"""Small folders in the corpora's layouts, made from CREMA-D's actors."""

import numpy as np
import pytest
import soundfile

from engine.audio.decoding import read_audio


@pytest.fixture
def speak(crema):
    """Writes a new clip of an actor, after 1.5 s of an interviewer if asked, cut to 2 s."""
    actors = sorted(set(crema["speaker"]))
    clips = [iter(crema[crema["speaker"] == actor]["file"]) for actor in actors[:12]]

    def write(path, actor, interviewer=False):
        samples = read_audio(next(clips[actor]), rate=16000).samples[:32000]
        samples = np.pad(samples, (0, 32000 - len(samples)))
        if interviewer:
            samples = np.append(read_audio(next(clips[11]), rate=16000).samples[:24000], samples)
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, 0.5 * samples, 16000)

    return write


@pytest.fixture
def chat():
    def write(path, identity, utterances="*PAR:\tthe boy is\n\tfalling . \x151500_3400\x15\n"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "@UTF8\n@Begin\n@Participants:\tPAR Participant, INV Investigator\n"
            f"@ID:\teng|Pitt|INV|||||Investigator|||\n@ID:\teng|Pitt|PAR|{identity}||\n"
            f"*INV:\ttell me what you see . \x150_1500\x15\n%mor:\tv|tell\n{utterances}@End\n"
        )

    return write
