"""What a withdrawal must not leave in the cache."""

import sqlite3

import numpy as np
import pytest
import soundfile

import voxlens
from engine.study.cache import cache_key, forget, open_cache


def test_no_copy_stays_where_sqlite_does_not_overwrite_by_default(tmp_path, monkeypatch):
    def as_on_windows(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_on_windows)
    voices = {bytes([at]): np.random.default_rng(at).random(64) for at in range(30)}
    with open_cache(tmp_path) as cache:
        cache.put({cache_key(name.hex()): {"voice": voice} for name, voice in voices.items()})
    forget(tmp_path, list(voices)[:10])
    content = (tmp_path / "embeddings.sqlite").read_bytes()
    assert [each.tobytes() in content for each in voices.values()] == [False] * 10 + [True] * 20


def test_their_part_of_shared_audio_is_forgotten_though_the_audio_stays(voice, tmp_path):
    pair = np.column_stack([voice["calm"][:48_000], voice["angry"][:48_000]])
    soundfile.write(tmp_path / "call.wav", pair, 16000)
    (tmp_path / "calls.csv").write_text("file,speaker,channel\ncall.wav,a,1\ncall.wav,b,2\n")
    voxlens.import_study(study := tmp_path / "study", tmp_path / "calls.csv")
    before = voxlens.embed(study, windows=True).groupby("speaker").first().loc[:, "e0":"e7"]
    vector, cache = before.loc["a"].to_numpy(np.float32).tobytes(), study / "cache"
    assert vector in (cache / "embeddings.sqlite").read_bytes()

    assert voxlens.withdraw(study, "a").shared
    assert vector not in (cache / "embeddings.sqlite").read_bytes()
    np.testing.assert_allclose(voxlens.embed(study, windows=True).loc[0, "e0"], before["e0"]["b"])


@pytest.mark.parametrize("stage", ["Reading files", "Listening to the recordings"])
def test_an_analysis_that_a_withdrawal_overtakes_caches_nothing_of_them(stage, voice, tmp_path):
    for person, mood in [("a", "calm"), ("b", "angry")]:
        soundfile.write(tmp_path / f"{person}.wav", voice[mood][:48_000], 16000)
    study, waiting = tmp_path / "study", ["a"]
    files = sorted(tmp_path.glob("*.wav"))
    voxlens.import_study(study, voxlens.preview_study_import(study, files, link=True))

    def withdraw_meanwhile(reached, done, total):
        if reached == stage and waiting:
            voxlens.withdraw(study, waiting.pop())

    found = voxlens.embed(study, windows=True, progress=withdraw_meanwhile).groupby("speaker")
    first, second = (row.tobytes() for row in found.first().loc[:, "e0":"e7"].to_numpy(np.float32))
    cache = study / "cache" / "embeddings.sqlite"
    assert not waiting
    assert first not in cache.read_bytes()
    voxlens.embed(study)
    assert second in cache.read_bytes()
