import subprocess
import sys
import tracemalloc
from itertools import pairwise, product

import numpy as np
import pytest
import soundfile
from safetensors import safe_open

from benchmarks.turns_conversations import STYLES, clips_for, conversations
from benchmarks.turns_scoring import score_turns
from engine.annotations.tiers import SECOND
from engine.encoders import voice as encoder
from engine.encoders.voice_models import BUNDLED_VOICES
from engine.errors import VoxlensError
from engine.exchange.files import read_annotations
from engine.progress import ignore_progress
from engine.segmentation.speech import Span, find_speech
from engine.segmentation.speech_grid import grid_over
from engine.segmentation.turn_choice import _contrasts
from engine.segmentation.turn_taking import _in_context
from engine.segmentation.turns import VoiceModel, find_turns
from engine.segmentation.voice_cues import PROJECTIONS
from engine.segmentation.voice_groups import groupings
from engine.workflows.annotation.automatic_tiers import segment, speech_tier, turns_tier


@pytest.fixture(autouse=True)
def no_ecapa(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))


@pytest.fixture(scope="module")
def talk(speech_data, tmp_path_factory):
    """A conversation in a given style, between women, and its turns in seconds."""
    clips = clips_for(speech_data / "emodb", "development")

    def make(style, seconds=40):
        made = next(conversations(clips[clips["emotion"] != "sadness"], STYLES[style], 1, seconds))
        path = tmp_path_factory.mktemp("talk") / "talk.wav"
        soundfile.write(path, made.samples, 16000)
        return path, [(span.start / 16000, span.end / 16000, who) for span, who in made.turns]

    return make


def timed(tier):
    return [(each.start / SECOND, each.end / SECOND, each.label) for each in tier.segments]


@pytest.mark.parametrize(
    ("style", "speakers"),
    [("long turns", None), ("no pauses", 2), ("interview", 2), ("short turns", 2)],
)
def test_two_people_of_one_sex_are_told_apart(talk, style, speakers):
    path, reference = talk(style)
    tier = turns_tier(path, speakers)
    assert score_turns(reference, timed(tier)).right > 0.95
    assert list(dict.fromkeys(each.label for each in tier.segments)) == ["speaker 1", "speaker 2"]
    assert all(a.end <= b.start for a, b in pairwise(tier.segments))
    assert all(each.machine and 0 < each.confidence <= 1 for each in tier.segments)


def test_an_encoder_that_the_projection_was_not_learnt_for_still_finds_turns(talk):
    path, reference = talk("long turns")
    samples = soundfile.read(path, dtype="float32")[0]
    narrower = VoiceModel(lambda clips: (row[:192] for row in BUNDLED_VOICES.embed(clips)), 0.1)
    turns = find_turns(samples, find_speech(samples), narrower, None, ignore_progress)
    found = [(span.start / 16000, span.end / 16000, who) for span, who, _ in turns]
    assert score_turns(reference, found).right > 0.95


def test_the_projections_were_learnt_from_the_bundled_encoder():
    with safe_open(PROJECTIONS, "numpy") as file:
        assert file.metadata()["encoder"] == encoder.identity()


def test_contrast_is_the_squared_gap_over_the_variance_along_it():
    rows = np.array([[-1, 50], [1, -50], [9, -50], [11, 50]], dtype=np.float32)
    assert _contrasts(rows, np.eye(2)[[0, 0, 1, 1]]) == pytest.approx([100])


def test_one_calm_person_is_estimated_to_be_one(voice, tmp_path):
    soundfile.write(tmp_path / "one.wav", np.r_[voice["calm"], voice["calm again"]], 16000)
    assert {each.label for each in turns_tier(tmp_path / "one.wav").segments} == {"speaker 1"}


@pytest.mark.parametrize("speakers", [None, 1, 2, 30])
@pytest.mark.parametrize("seconds", [0.01, 0.8, 3])
def test_the_turns_of_a_moment_hold_its_speech(voice, tmp_path, seconds, speakers):
    soundfile.write(tmp_path / "brief.wav", voice["calm"][: round(seconds * 16000)], 16000)
    speech, turns = segment(tmp_path / "brief.wav", speakers=speakers)
    assert bool(turns.segments) == bool(speech.segments) == (seconds > 0.5)
    if speech.segments:
        assert score_turns(timed(speech), timed(turns)).missed == 0
        assert turns.segments[-1].end <= seconds * SECOND


def test_the_command_repeats_the_library_without_torch(talk, tmp_path):
    path, _ = talk("long turns", 15)
    code = (
        "import atexit, sys; from engine.cli.main import main;"
        "atexit.register(lambda: print('torch' in sys.modules)); main()"
    )
    arguments = ["segment", path, "--speakers", "2", "--out", tmp_path / "turns.csv"]
    run = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "False\n"), run.stderr
    written = read_annotations(tmp_path / "turns.csv").tiers
    assert [*map(timed, written)] == [timed(speech_tier(path)), timed(turns_tier(path, 2))]


def test_an_rttm_of_silence_is_empty_and_says_so(tmp_path):
    soundfile.write(tmp_path / "silence.wav", np.zeros(32000), 16000)
    notes = []
    segment(tmp_path / "silence.wav", out=tmp_path / "turns.rttm", note=notes.append)
    assert (tmp_path / "turns.rttm").read_text() == ""
    assert "No speech" in notes[0]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"out": "turns.docx"}, "no such format"),
        ({"out": "talk.wav/turns.eaf"}, "not a folder"),
        ({"out": "turns.rttm", "transcript": True}, "holds only turns"),
        ({"speakers": 0}, "from 1 to"),
        ({"language": "de"}, "only for a transcript"),
        ({"transcript": True, "transcriber": "huge"}, "transcriber-base"),
    ],
)
def test_a_bad_choice_is_refused_before_any_work(tmp_path, monkeypatch, choices, message):
    monkeypatch.chdir(tmp_path)
    soundfile.write("talk.wav", np.zeros(16000), 16000)
    with pytest.raises(VoxlensError, match=message):
        segment("talk.wav", **choices, progress=lambda stage, *_: pytest.fail(stage))


def test_cells_hold_all_the_speech_once_and_clips_cross_no_pause():
    speech = [Span(100, 5000), Span(9000, 36000), Span(40000, 200001)]
    grid = grid_over(speech)
    assert [at for cell in grid.cells for at in range(*cell)] == [
        at for span in speech for at in range(*span)
    ]
    assert all(any(s.start <= c.start < c.end <= s.end for s in speech) for c in grid.clips)
    np.testing.assert_allclose(grid.cover.sum(axis=1), 1)


def test_smoothing_equals_the_sum_over_every_path():
    evidence = np.random.default_rng(0).normal(size=(5, 3))
    changes = np.array([0.5, 0.01, 0.01, 0.5, 0.01])
    expected = np.zeros((5, 3))
    for path in product(range(3), repeat=5):
        steps = zip(pairwise(path), changes[1:], strict=True)
        prior = np.prod([(1 - change) * (a == b) + change / 3 for (a, b), change in steps])
        expected[range(5), path] += prior * np.exp(evidence[range(5), path].sum())
    np.testing.assert_allclose(_in_context(evidence, changes), expected / expected[0].sum())


def test_hours_of_clips_are_grouped_without_comparing_every_pair():
    random = np.random.default_rng(0)
    quiet = random.random(27_000) < 0.1
    clips = (random.normal(size=(len(quiet), 16)) + 3 * quiet[:, None]).astype(np.float32)
    tracemalloc.start()
    groups = groupings(clips, np.full(len(clips), 0.4), 2)[2].argmax(axis=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(groups == groups[quiet][0], quiet)
    assert peak < 100e6


def test_the_scorer_on_a_case_worked_by_hand():
    reference = [(0, 4, "a"), (3, 8, "b")]
    found = [(0, 5, "x"), (5, 10, "y")]
    assert score_turns(reference, found) == (9, 1, 2, 1)
