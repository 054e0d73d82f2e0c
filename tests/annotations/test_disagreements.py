import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.annotations.disagreements import Batch, Difference, cases_of, revised
from tests.annotations.rating import drawn_layer, in_turn, rules_for, seg, units

WHOLE, HALVES = [seg(0, 6, "x")], [seg(0, 3, "x"), seg(3, 6, "x")]


def cases(*layers, final=(), rejected=()):
    return cases_of(1, units(*layers), sorted(final), rejected, rules_for(*layers))


@pytest.mark.parametrize(
    ("versions", "difference", "majority"),
    [
        ([(1, 2, "x"), (1.1, 2, "x")], Difference.NONE, (seg(1.05, 2, "x"),)),
        ([(1, 2, "x"), (1.3, 2, "x")], Difference.BOUNDARY, None),
        ([(1, 2, "x"), (1.3, 2, "x"), (1, 2, "x")], Difference.BOUNDARY, (seg(1, 2, "x"),)),
        ([(1, 2, "x"), (1, 2, "y")], Difference.LABEL, None),
        ([(1, 2, "x"), (1, 2, "y"), (1, 2, "y")], Difference.LABEL, (seg(1, 2, "y"),)),
        ([(1, 2, "x"), (1, 2, "y"), (1, 2, "")], Difference.LABEL, None),
        ([(1, 2, "x"), (1, 2, "")], Difference.SINGLE, (seg(1, 2, "x"),)),
        ([(1, 2, "x"), (7, 8, "x")], Difference.MISSED, None),
        ([(1, 2, "x"), (7, 8, "x"), (7, 8, "x")], Difference.MISSED, ()),
        ([(1, 2, "x"), (1, 8, "x"), (1, 8, "x")], Difference.DIVISION, None),
    ],
)
def test_how_the_raters_differ_and_what_most_say(versions, difference, majority):
    first = cases(*([seg(*version)] for version in versions))[0]
    assert (first.difference, first.majority) == (difference, majority)


@pytest.mark.parametrize(
    ("final", "settled"),
    [(WHOLE, [True] * 3), (HALVES[:1], [True, False, False]), (HALVES, [True] * 3)],
)
def test_taking_one_raters_division_settles_the_others(final, settled):
    assert [case.settled for case in cases(WHOLE, HALVES, final=final)] == settled


def test_a_remark_during_another_speakers_turn_is_settled_on_its_own():
    turns = [seg(0, 9, "x"), seg(4, 5, "y")]
    _, remark = cases(turns, turns, final=turns[:1])
    assert remark.belongs_to(Batch.AGREED)


def test_no_batch_touches_what_a_person_has_labelled_even_in_part():
    layer = in_turn("xxxx")
    final = [seg(1, 2, "mine"), seg(3, 3.3, "mine"), seg(5, 6, "guess", machine=True), seg(7, 8)]
    found = cases(layer, layer, final=final)
    assert [case.settled for case in found] == [True, False, False, False]
    assert [case.belongs_to(Batch.AGREED) for case in found] == [False, False, True, True]
    assert [case.placeholders for case in found] == [(), (), (final[2],), (final[3],)]


def test_a_rejection_lapses_when_another_rater_marks_the_same():
    rejected = {("Rater A", WHOLE[0].start, WHOLE[0].end)}
    assert cases(WHOLE, [seg(8, 9, "x")], rejected=rejected)[0].settled
    assert not cases(WHOLE, WHOLE, rejected=rejected)[0].settled


@given(st.lists(drawn_layer(), min_size=2, max_size=4))
def test_a_majoritys_versions_settle_their_own_segments(layers):
    before = cases(*layers)
    after = cases(*layers, final=[each for case in before for each in case.majority or ()])
    assert all(new.settled for old, new in zip(before, after, strict=True) if old.majority)


@given(st.lists(drawn_layer(), min_size=2, max_size=4), st.randoms())
def test_each_decision_settles_its_segment_and_reopens_none(layers, random):
    final, settled, found = [], set(), cases(*layers)
    while open_cases := [case for case in found if not case.settled]:
        case = random.choice(open_cases)
        final.append(random.choice([*case.unit.versions.values()]))
        found = revised(found, case, sorted(final), (), rules_for(*layers))
        assert found == cases(*layers, final=final)
        now = {place for place, each in enumerate(found) if each.settled}
        assert now > settled
        assert any(each.unit == case.unit and each.settled for each in found)
        settled = now
