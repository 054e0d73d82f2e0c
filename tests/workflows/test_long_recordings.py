import sqlite3

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import voxlens
from benchmarks.media_files import LOSSLESS, LOSSY
from engine.audio.fingerprint import likeness
from engine.classifiers.recipe import Recipe, load_recipe
from engine.classifiers.recipe_tables import WindowSettings
from engine.encoders.embedded import NO_SPEECH
from engine.progress import ignore_progress
from engine.segmentation import chapters
from engine.segmentation.speech import find_speech
from engine.study.cache import forget
from engine.study.recordings import Recording
from engine.study.store.study import open_study
from engine.workflows.listening import plan, steps
from engine.workflows.listening.analysis import analyse
from engine.workflows.study import importing as study_import

DEFAULT = load_recipe("default")
RATE = 16000


@pytest.fixture
def long_file(tmp_path, voice):
    samples = np.concatenate([voice["calm"], voice["angry"], voice["calm again"]])
    noise = np.random.default_rng(0).normal(0, 1e-3, len(samples))
    soundfile.write(tmp_path / "long.wav", samples + noise, RATE)
    return tmp_path / "long.wav"


@pytest.fixture
def hear(tmp_path, monkeypatch):
    """With chapters of this many seconds, and a cache for each length."""

    def heard(path, seconds, recipe=DEFAULT, progress=ignore_progress, **stretch):
        monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / f"cache{seconds}"))
        monkeypatch.setattr(chapters, "LONGEST_CHAPTER", seconds * RATE)
        return analyse([Recording(path, "", **stretch)], recipe, progress, with_traits=True)[0]

    return heard


@pytest.fixture
def seconds_read(monkeypatch):
    lengths, read = [], plan.read_audio

    def counted(*arguments, **options):
        audio = read(*arguments, **options)
        lengths.append(len(audio.samples) / RATE)
        return audio

    monkeypatch.setattr(plan, "read_audio", counted)
    return lengths


def covered(spans, length):
    marks = np.zeros(length, dtype=bool)
    for start, end in spans:
        marks[start:end] = True
    return marks


@pytest.mark.parametrize("stretch", [{}, {"start": 3.3, "end": 40.0}])
def test_chapters_give_what_the_whole_gives(long_file, hear, seconds_read, stretch):
    whole = hear(long_file, 1000, **stretch)
    length = round(seconds_read.pop() * RATE)
    joined = hear(long_file, 15, **stretch)
    assert len(seconds_read) >= 3
    assert sum(seconds_read) * RATE == pytest.approx(length)
    speech = [covered(each.traits.speech, length) for each in (whole, joined)]
    assert (speech[0] == speech[1]).mean() > 0.97
    assert covered(joined.speech.spans, length)[speech[1]].all()
    assert (np.diff(joined.speech.spans.ravel()) >= 0).all()
    means = [each.speech.weights @ each.speech.embeddings for each in (whole, joined)]
    assert np.corrcoef(means)[0, 1] > 0.998
    assert joined.traits.level_db == pytest.approx(whole.traits.level_db, abs=0.1)
    assert joined.traits.peak_db == whole.traits.peak_db
    assert np.abs(joined.traits.floor_db - whole.traits.floor_db).mean() < 3


def test_faint_voices_in_a_chapter_of_their_own_are_not_turned_up(tmp_path, voice, hear):
    near, far = voice["calm"][: 8 * RATE], voice["angry"][: 8 * RATE]
    faint = far * near.std() / far.std() / 3000
    samples = np.concatenate([near, np.zeros(8 * RATE), faint])
    soundfile.write(tmp_path / "rest.wav", samples, RATE, "FLOAT")
    for seconds in (1000, 12):
        assert 7 * RATE < hear(tmp_path / "rest.wav", seconds).speech.spans.max() < 9 * RATE
    assert hear(tmp_path / "rest.wav", 12, start=14.0).speech.speech_s.sum() > 4


def test_speech_that_only_the_chapters_find_gives_no_speaker_vector(long_file, hear, monkeypatch):
    find = steps.find_speech
    monkeypatch.setattr(
        steps, "find_speech", lambda samples, gain: find(samples, gain) * (gain < np.inf)
    )
    recipe = Recipe(name="own", speaker={"encoders": ["resemblyzer"], "source": "recording"})
    assert hear(long_file, 7, recipe, end=10.0).obstacle == NO_SPEECH


def test_a_padded_copy_is_known_though_its_chapters_differ(long_file, hear):
    samples = soundfile.read(long_file)[0]
    soundfile.write(long_file.with_name("copy.flac"), np.pad(samples / 2, (23456, 0)), RATE)
    one, other = (hear(path, 15).traits for path in (long_file, long_file.with_name("copy.flac")))
    assert one.signature @ other.signature > 0.8
    assert likeness(one.contour, other.contour) > 0.75


def test_an_interrupted_run_resumes_within_a_file(long_file, hear, seconds_read, monkeypatch):
    def interrupt(stage, done, total):
        if stage.startswith("Listening") and done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(steps, "_MOST_WINDOWS", 1)
    with pytest.raises(KeyboardInterrupt):
        hear(long_file, 15, progress=interrupt)
    seconds_read.clear()
    resumed = hear(long_file, 15)
    assert len(seconds_read) == np.ceil(soundfile.info(long_file).duration / 15) - 2
    assert resumed.speech.spans[0, 0] < RATE


def test_a_recipe_that_joins_speech_hears_the_whole_and_spoils_no_other(long_file, hear):
    before = hear(long_file, 15)
    whole = hear(long_file, 15, DEFAULT.model_copy(update={"windows": WindowSettings(cut="whole")}))
    assert len(whole.speech) == 1
    np.testing.assert_array_equal(whole.traits.contour, before.traits.contour)


def test_forgetting_a_file_erases_its_chapters_and_their_edges(long_file, hear, tmp_path):
    forget(tmp_path / "cache15", [hear(long_file, 15).checksum])
    with sqlite3.connect(tmp_path / "cache15" / "embeddings.sqlite") as cache:
        assert cache.execute("SELECT count(*) FROM entries").fetchone() == (0,)


@given(st.integers(1, 20 * 3600 * RATE // 100), st.integers(0, 4 * RATE))
def test_cuts_fall_in_pauses_and_no_chapter_is_much_too_long(length, phase):
    def is_pause(places):
        return (places + phase) % (4 * RATE) < RATE // 2

    def read(first, last):
        assert 0 <= first < last <= length
        places = np.arange(first, last)
        return np.where(is_pause(places), 0, np.sin(places)).astype(np.float32)

    edges = np.array(chapters.chapter_edges(length, read))
    assert (edges[0], edges[-1]) == (0, length)
    assert is_pause(edges[1:-1]).all()
    assert 0 < np.diff(edges).min() <= np.diff(edges).max() <= chapters.LONGEST_CHAPTER + 6 * RATE


@pytest.mark.parametrize(
    "form", ["RF64", "FLAC, 44 kHz", "MP3", "Ogg Vorbis", "WebM from a browser"]
)
def test_a_cut_off_file_gives_its_chapters_and_its_warning(form, tmp_path, voice, hear):
    (LOSSLESS | LOSSY)[form](path := tmp_path / "cut", voice["calm"][: 12 * RATE])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 5 // 6 | 1])
    analysis = hear(path, 7)
    assert analysis.notice.startswith("The file is cut off")
    assert 7.5 < analysis.speech.spans.max() / RATE < 10.5  # An Ogg loses its last page whole.


def test_an_import_judges_quality_a_chapter_at_a_time(long_file, tmp_path, monkeypatch):
    def quality(name):
        voxlens.import_study(tmp_path / name, long_file)
        with open_study(tmp_path / name, write=False) as study:
            return study.recordings.all()[0].quality

    whole, lengths = quality("whole"), []
    monkeypatch.setattr(chapters, "LONGEST_CHAPTER", 15 * RATE)
    monkeypatch.setattr(
        study_import,
        "find_speech",
        lambda samples, gain: lengths.append(len(samples)) or find_speech(samples, gain),
    )
    parts = quality("parts")
    assert max(lengths) < 22 * RATE < sum(lengths) == soundfile.info(long_file).frames
    assert parts.speech_s == pytest.approx(whole.speech_s, rel=0.05)
    assert parts.snr_db == pytest.approx(whole.snr_db, abs=1.5)
