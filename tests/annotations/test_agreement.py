import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn.metrics import cohen_kappa_score

from engine.annotations import agreement
from engine.annotations.matching import NOT_MARKED, neighbours, spellings
from tests.annotations.rating import RATERS, compared, drawn_layer, in_turn, seg, units


def ratings(*layers, **options):
    return [[*unit.ratings.values()] for unit in units(*layers, **options)]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ([seg(1, 2, "x")], [seg(1.2, 2.2, "y")], [["x", "y"]]),
        ([seg(1, 3, "x")], [seg(1, 2, "x")], [[None, "x"], ["x", None]]),
        ([seg(1, 1.03, "x")], [seg(1.02, 1.06, "x")], [["x", "x"]]),
        ([seg(1, 1.03, "x")], [seg(1.03, 1.06, "x")], [["x", None], [None, "x"]]),
        ([seg(1, 1, "x")], [seg(1.1, 1.1, "y")], [["x", "y"]]),
        ([seg(1, 1, "x")], [seg(1.11, 1.11, "x")], [["x", None], [None, "x"]]),
        ([seg(1, 1, "x"), seg(1.08, 1.08, "y")], [seg(1.07, 1.07, "y")], [["x", None], ["y", "y"]]),
        ([seg(1, 2, "x"), seg(1, 2, "y")], [seg(1, 2, "y")], [["x", None], ["y", "y"]]),
        ([seg(1, 2, "Calm")], [seg(1, 2, "calm ")], [["Calm", "Calm"]]),
        (in_turn("xy."), in_turn("x.."), [["x", "x"], ["y"]]),
        ([seg(1, 2, "x")], [seg(0, 9)], [["x"]]),
        ([seg(1, 1)], [seg(1, 1), seg(2, 2)], [["", ""], [None, ""]]),
    ],
)
def test_units(one, other, expected):
    assert ratings(one, other) == expected


def test_a_label_set_can_tell_capitals_apart():
    assert spellings(["e", "E"], ["e", "E", " e"]) == {"e": "e", "E": "E", " e": "e"}


def test_stopping_short_is_no_disagreement_but_missing_the_last_few_is():
    assert ratings(in_turn("xyyyy"), in_turn("x"))[1:] == [["y", NOT_MARKED]] * 4
    assert ratings(in_turn("xyyyyy"), in_turn("x"))[1:] == [["y"]] * 5
    assert ratings(in_turn("xyyyyy"), in_turn("x"), finished=True)[1:] == [["y", NOT_MARKED]] * 5
    overall, _ = compared((in_turn("xyyyyy"), [seg(1.05, 2.05, "x")]))
    assert (overall.figures["boundaries"].alike, overall.figures["boundaries"].units) == (4, 4)


def test_a_case_worked_by_hand():
    one = [seg(1, 2, "x"), seg(3, 4, "x"), seg(5, 6, "y"), seg(7, 8, "y")]
    other = [seg(1.05, 2, "x"), seg(3, 4.3, "y"), seg(5, 6, "y")]
    overall, [pair] = compared((one, other))
    assert pair.confusion == {("x", "x"): 1, ("x", "y"): 1, ("y", "y"): 1, ("y", NOT_MARKED): 1}
    # Chance is (2×1 + 2×2) / 16. Alpha's margins are 3, 4 and 1, with 4 unlike coincidences.
    assert pair.figures["kappa"].value == pytest.approx((1 / 2 - 3 / 8) / (1 - 3 / 8))
    assert overall.figures["alpha"].value == pytest.approx(1 - 7 * 4 / (64 - 9 - 16 - 1))
    assert overall.figures["alpha_matched"].value == pytest.approx(1 - 5 * 2 / (36 - 9 - 9))
    shares = {key: (f.alike, f.units) for key, f in pair.figures.items() if key != "kappa"}
    assert shares == {"raw": (2, 4), "segments": (3, 4), "boundaries": (10, 14)}
    assert compared((one, other), tolerance=0.3)[0].figures["boundaries"].alike == 12


def test_alpha_with_missing_ratings_is_that_of_the_krippendorff_package():
    rows = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    overall, _ = compared([in_turn(row) for row in rows])
    expected = {"alpha": 0.743421, "alpha_ordinal": 0.815388, "alpha_interval": 0.849107}
    assert {key: overall.figures[key].value for key in expected} == pytest.approx(expected, 1e-5)
    assert overall.figures["alpha"].units == 11


@given(st.lists(st.text("xyz", min_size=2, max_size=2), max_size=30))
def test_kappa_is_scikit_learns(pairs):
    one, other = zip("xy", *pairs, strict=True)
    _, [pair] = compared((in_turn(one), in_turn(other)))
    assert pair.figures["kappa"].value == pytest.approx(cohen_kappa_score(one, other), abs=1e-12)


@given(st.lists(drawn_layer(), min_size=2, max_size=4))
def test_every_segment_is_in_exactly_one_unit(layers):
    found = units(*layers)
    for rater, own in zip(RATERS, layers, strict=False):
        assert sorted(unit.marks[rater] for unit in found if rater in unit.marks) == own


@given(drawn_layer(), drawn_layer(), drawn_layer())
def test_a_pair_is_unmoved_by_silence_their_order_or_a_third_rater(one, other, third):
    def values(*layers, **options):
        return [each.value for each in compared(layers, **options)[1][0].figures.values()]

    expected = pytest.approx(values(one, other), nan_ok=True)
    assert values(other, one) == expected
    assert values(one, other, third) == expected
    assert values(one, other, duration=20) == expected


@given(*[st.sets(st.integers(1, 40), min_size=1)] * 2)
def test_boundaries_are_paired_one_to_one_as_well_as_can_be(one, other):
    other = other | {99}
    near = csr_array(np.abs(np.subtract.outer([*one], [*other])) <= 2)
    points = [[seg(time, time, "x") for time in sorted(own)] for own in (one, other)]
    overall, _ = compared(points, tolerance=2, finished=True)
    assert overall.figures["boundaries"].alike == 2 * (maximum_bipartite_matching(near) >= 0).sum()


def test_a_shared_boundary_counts_once_and_the_recordings_own_ends_not_at_all():
    layers = ([seg(0, at, "x"), seg(at, 9, "y")] for at in (4, 5))
    figure = compared([*layers], duration=9)[0].figures["boundaries"]
    assert (figure.alike, figure.units) == (0, 2)


@pytest.mark.parametrize(
    ("layers", "key", "reason"),
    [
        ((in_turn("xx"), in_turn("xx")), "alpha", agreement.ONE_LABEL),
        ((in_turn("xxx"), in_turn("xx")), "alpha", agreement.ONE_LABEL),
        ((in_turn("x."), in_turn(".y")), "alpha", agreement.NO_OVERLAP),
        ((in_turn("x."), in_turn(".y")), "raw", agreement.NO_OVERLAP),
        (([seg(1, 2, "x")], [seg(3, 4, "y")]), "alpha_matched", agreement.NONE_MATCHED),
        ((in_turn("xy"), in_turn("xy")), "boundaries", agreement.GIVEN),
    ],
)
def test_an_undefined_figure_says_why(layers, key, reason):
    figure = compared(layers)[0].figures[key]
    assert math.isnan(figure.value)
    assert figure.undefined == reason


def test_intervals_resample_participants_and_not_segments():
    def kappa(participants, repeats):
        alike, unlike = ([in_turn(own * repeats) for own in ("xy", b)] for b in ("xy", "yx"))
        return compared(*([alike] * 4 + [unlike]) * participants)[1][0].figures["kappa"]

    few, longer, many = kappa(2, 1), kappa(2, 20), kappa(20, 1)
    assert (longer.low, longer.high) == pytest.approx((few.low, few.high))
    assert few.low < many.low < many.value == pytest.approx(0.6)
    # Kappa is 2p − 1 here, and p is binomial over 100 participants.
    assert many.high - many.low == pytest.approx(2 * 2 * 1.96 * math.sqrt(0.16 / 100), rel=0.1)


@pytest.mark.parametrize("recordings", [[("xyx", "xyy"), ("xy", "xy")] * 2, [("xy", "xy")] * 9])
def test_too_few_participants_or_no_variation_give_no_interval(recordings):
    alpha = compared(*([*map(in_turn, each)] for each in recordings))[0].figures["alpha"]
    assert alpha.value > 0
    assert math.isnan(alpha.low)


def test_comparisons_grow_in_step_with_the_segments_though_one_spans_them_all():
    segments = [seg(0, 10_000), *in_turn("x" * 2000), *in_turn("x" * 2000)]
    assert sum(1 for _ in neighbours(segments, 0)) == 3 * 2000
