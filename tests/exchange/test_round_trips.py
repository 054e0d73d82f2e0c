from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.annotations.tiers import Segment, Tier, TierKind
from engine.exchange.excess import LATEST_TIME
from engine.exchange.files import WRITE_FORMATS
from tests.exchange.samples import AWKWARD_LABELS, intervals, labelled, points, rows

STEPS = {".textgrid": 1, ".csv": 1, ".txt": 1000, ".eaf": 10**6, ".rttm": 10**6}
TEXTS = st.sampled_from(AWKWARD_LABELS) | st.text(
    st.sampled_from("\"', \t\r\n=\0\x1a\ufeff") | st.characters(), max_size=6
)
TIMES = st.integers(-(10**6), 10**7) | st.integers(-(10**9), LATEST_TIME // 2)


@st.composite
def tiers(draw, texts=TEXTS, least=0):
    kind = draw(st.sampled_from(TierKind))
    lengths = st.just(0) if kind == TierKind.POINT else st.integers(1, 10**10)
    drawn = draw(st.lists(st.tuples(TIMES, lengths, texts), min_size=least, max_size=5))
    segments = sorted(Segment(start, start + length, label) for start, length, label in drawn)
    return Tier(draw(texts), kind, tuple(segments))


def segments_of(some_tiers):
    return sorted(each for tier in some_tiers for each in tier.segments)


@pytest.mark.parametrize("suffix", [".textgrid", ".eaf", ".csv"])
def test_awkward_labels_are_kept_exactly(through, suffix):
    tier = labelled(" =a\n", [*AWKWARD_LABELS, "a\r\nb\r"])
    assert through(suffix, tier) == ((tier,), "")


def test_audacity_keeps_every_label_of_one_line(through):
    tier = labelled("labels", [each for each in AWKWARD_LABELS if not set(each) & set("\t\n")])
    assert through(".txt", tier) == ((tier,), "")


@pytest.mark.parametrize("suffix", [".textgrid", ".csv"])
@given(
    st.lists(
        tiers(TEXTS.filter(lambda text: text and text.isprintable()), least=1),
        min_size=1,
        max_size=3,
        unique_by=lambda tier: tier.name,
    )
)
def test_exact_formats_lose_nothing(through, suffix, original):
    assert through(suffix, *original)[0] == tuple(original)


@pytest.mark.parametrize("suffix", WRITE_FORMATS)
@given(st.lists(tiers(), max_size=3))
def test_any_change_has_a_note_and_happens_only_once(through, suffix, original):
    once, notes = through(suffix, *original)
    assert notes or segments_of(once) == segments_of(original)
    assert through(suffix, *once)[0] == once or not segments_of(once)


@pytest.mark.parametrize(("suffix", "step"), STEPS.items())
@given(st.integers(0, LATEST_TIME // 2), st.integers(10**6, 10**10))
def test_times_keep_the_formats_precision(through, suffix, step, start, length):
    tier = Tier("turns", TierKind.INTERVAL, (Segment(start, start + length, "A"),))
    (found,) = segments_of(through(suffix, tier)[0])
    assert max(abs(found.start - start), abs(found.end - start - length)) <= step // 2


@pytest.mark.parametrize("suffix", WRITE_FORMATS)
def test_overlapping_turns_survive(through, suffix):
    turns = intervals("turns", (0, 5, "A"), (1, 2, "B"), (1.5, 6, "C"), (5, 7, "A"))
    (found,), notes = through(suffix, turns)
    assert found.segments == turns.segments
    assert ("'turns (overlap 2)'" in notes) == (suffix in (".textgrid", ".eaf"))


@pytest.mark.parametrize("suffix", [".eaf", ".rttm"])
def test_points_become_the_shortest_intervals_and_negative_times_are_named(through, suffix):
    (found,), notes = through(suffix, points("a", (1, "x")))
    assert rows(found) == [(1, 1.001, "x")]
    assert "no points" in notes
    (found,), notes = through(suffix, intervals("a", (-3, -2, "x"), (-1, 1, "y")))
    assert rows(found) == [(0, 1, "y")]
    assert "left out: 1 segment in 'a' (at -3 s)" in notes
    assert "start at 0: 1 segment in 'a' (at -1 s)" in notes


@pytest.mark.parametrize("suffix", WRITE_FORMATS)
def test_machine_marks_empty_tiers_and_repeated_names_are_kept_or_named(through, suffix):
    first, second = intervals("a", (0, 1, "x")), intervals("a", (2, 3, "y"))
    suggested = replace(second, segments=(replace(second.segments[0], machine=True),))
    found, notes = through(suffix, first, suggested, intervals("empty"))
    assert segments_of(found) == segments_of([first, second])
    assert "machine suggestions" in notes
    assert "empty" in [tier.name for tier in found] or "'empty'" in notes
    assert len(found) > 1 or "one track" in notes
