from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.annotations.suggestions import clear_of
from engine.annotations.tiers import SECOND, Segment
from engine.errors import VoxlensError
from engine.study.store.annotations import Edit, Layer, digest_of
from engine.study.store.tiers import TierSpec

TURNS = Layer(1, "turns")
SEGMENTS = st.lists(
    st.builds(
        lambda start, length, label: Segment(start * SECOND, (start + length) * SECOND, label),
        st.integers(0, 20),
        st.integers(1, 5),
        st.sampled_from(["", "a", "'); DROP TABLE segments; --", "é\n\0"]),
    ),
    max_size=6,
)


def at(start, end, label="", **more):
    return Segment(start * SECOND, end * SECOND, label, **more)


@pytest.fixture
def annotations(study, sound):
    study.recordings.add(sound("a.wav"), "p1")
    study.tiers.add(TierSpec("turns"))
    study.tiers.add(TierSpec("mood", rated=True))
    return study.annotations


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.lists(SEGMENTS, max_size=4))
def test_any_edits_can_be_undone(annotations, states):
    edits = []
    for segments in states:
        edits.append(annotations.replacement(TURNS, segments))
        annotations.apply(edits[-1])
        assert annotations.segments(TURNS) == sorted(segments)
        assert annotations.versions(TURNS)[0] == digest_of(segments)
    annotations.apply(*(edit.inverse() for edit in reversed(edits)))
    assert annotations.segments(TURNS) == []


def test_a_stale_edit_is_refused_with_those_beside_it(annotations):
    with pytest.raises(VoxlensError, match="has changed"):
        annotations.apply(Edit(TURNS, added=(at(0, 1),)), Edit(TURNS, removed=(at(5, 6),)))
    assert annotations.segments(TURNS) == []


def test_suggestions_never_undo_what_a_person_changed_or_removed(annotations):
    found = [at(0, 4, "a"), at(4, 8, "b"), at(8, 12, "a")]
    annotations.apply(annotations.suggestion(TURNS, found))
    first, second, third = annotations.segments(TURNS)
    assert first.machine
    annotations.apply(Edit(TURNS, removed=(first, second), added=(at(0, 3, "b"),)))
    annotations.apply(annotations.suggestion(TURNS, found))
    assert annotations.segments(TURNS) == [at(0, 3, "b"), third]
    annotations.apply(annotations.suggestion(TURNS, [at(2, 20, "c")]))
    assert annotations.segments(TURNS) == [at(0, 3, "b"), at(3, 20, "c", machine=True)]


@given(SEGMENTS, SEGMENTS)
def test_what_is_clear_of_kept_segments_is_exactly_the_rest(suggested, kept):
    def seconds(segments):
        return {s for each in segments for s in range(each.start, each.end, SECOND)}

    assert seconds(clear_of(suggested, kept)) == seconds(suggested) - seconds(kept)


def test_a_rater_finds_only_their_own_labels_on_a_rated_tier(annotations):
    mood = Layer(1, "mood")
    annotations.apply(
        Edit(replace(mood, rater="Rater A"), added=(at(0, 1, "ÄRGER"), at(1, 2))),
        Edit(replace(mood, rater="Rater B"), added=(at(0, 1, "Ärger?"),)),
        Edit(mood, added=(at(0, 1, "ärger!", machine=True, confidence=0.2),)),
        Edit(TURNS, added=(at(0, 1, "ärgerlich"),)),
    )
    assert [s.label for _, s in annotations.search("ärger", "rater a")] == ["ärgerlich", "ÄRGER"]
    assert [s for _, s in annotations.unlabelled("mood", "Rater A")] == [at(1, 2)]
    assert annotations.uncertain("mood", "Rater A") == []
    assert [s.label for _, s in annotations.uncertain("mood")] == ["ärger!"]


def test_a_rater_can_be_removed_only_while_no_work_would_go(study, sound):
    study.tiers.add(TierSpec("mood", rated=True))
    layer = Layer(study.recordings.add(sound("a.wav"), "P1"), "mood", "Ann")
    study.annotations.apply(Edit(layer, added=(at(0, 1, "calm"),)))
    study.tiers.add_rater("Anm")
    study.tiers.remove_rater("anm")
    with pytest.raises(VoxlensError, match="Ann has segments in the tier 'mood'"):
        study.tiers.remove_rater("Ann")
    with pytest.raises(VoxlensError, match="needs a name"):
        study.tiers.remove_rater("")
    assert study.tiers.raters() == ["Ann"]
