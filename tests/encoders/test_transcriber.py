import shutil
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from huggingface_hub import constants

from engine.annotations.tiers import SECOND
from engine.audio.decoding import read_audio
from engine.encoders import transcriber, whisper
from engine.errors import MissingWeightsError, VoxlensError
from engine.progress import ignore_progress
from engine.workflows.annotation.automatic_tiers import transcript_tier
from engine.workflows.weights import add_weights, describe_weights, fetch_weights

TINY = "transcriber-tiny"


def test_a_conversation_gets_its_words_at_their_times(speech_data):
    tier = transcript_tier(speech_data / "conversation" / "sample.wav", "en", transcriber=TINY)
    texas = next(each for each in tier.segments if "Texas" in each.label)
    # The reference transcript has this sentence from 14.4 s to 17.8 s, and no word before 6.7 s.
    assert (texas.start / SECOND, texas.end / SECOND) == pytest.approx((14.4, 17.8), abs=0.5)
    assert tier.segments[0].start > 6.5 * SECOND
    assert all(a.start < a.end <= b.start for a, b in pairwise(tier.segments))
    assert all(each.machine and 0 < each.confidence < 1 for each in tier.segments)


def test_german_is_detected_and_the_noise_around_it_gets_no_words(speech_data, tmp_path):
    noise = read_audio(min((speech_data / "noise").rglob("*.ogg")), rate=16000).samples
    said = read_audio(speech_data / "emodb" / "audio" / "03a01Nc.flac").samples
    soundfile.write(tmp_path / "de.wav", np.r_[0.2 * noise, 0.5 * said, np.zeros(80000)], 16000)
    [phrase] = transcript_tier(tmp_path / "de.wav", transcriber=TINY).segments
    assert "liegt auf dem" in phrase.label
    assert len(noise) <= phrase.start / SECOND * 16000 < len(noise) + len(said)
    soundfile.write(tmp_path / "noise.wav", noise, 16000)
    assert transcript_tier(tmp_path / "noise.wav", transcriber=TINY).segments == ()


def test_a_folder_serves_offline_once_every_file_is_the_published_one(tmp_path, monkeypatch):
    published = transcriber.TINY.weights.fetch(ignore_progress)
    assert published == whisper.TINY.weights.path
    for name in transcriber.TINY.weights.companions:
        shutil.copy(published.with_name(name), tmp_path)
    shutil.copy(published, tmp_path)
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MissingWeightsError, match=f"tokenizer.json.*models add {TINY} FOLDER"):
        fetch_weights(TINY)
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(VoxlensError, match=r"config\.json is not the published"):
        add_weights(TINY, tmp_path)
    assert not describe_weights(TINY).ready
    shutil.copy(published.with_name("config.json"), tmp_path)
    add_weights(TINY, tmp_path)
    assert describe_weights(TINY).ready


def test_a_language_is_a_code_or_a_name():
    assert [*map(transcriber.language_code, ["DE", "pt-BR", "Polish"])] == ["de", "pt", "pl"]
    with pytest.raises(VoxlensError, match="no language called 'xx'"):
        transcriber.language_code("xx")
