import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.confounds.assess import assess
from engine.confounds.confound import Confound
from engine.errors import VoxlensError
from tests.confounds.cohorts import category, people


def test_an_edge_belongs_to_the_band_above():
    age = Confound.from_numbers("age", [29.9, 30, 49, 50, np.nan], [50, 30])
    assert age.groups == ("under 30", "30 to under 50", "50 and over", "missing")
    assert list(age.codes) == [0, 1, 1, 2, 3]
    assert list(age.known()) == [True] * 4 + [False]
    assert not age.bands_only


def test_bands_are_round_thirds_by_default():
    age = Confound.from_numbers("age", np.arange(19, 82), None)
    assert age.groups == ("under 40", "40 to under 60", "60 and over")


@given(st.lists(st.floats(-1e6, 1e6, width=32), min_size=14, max_size=60, unique=True))
def test_default_bands_follow_the_order_of_the_numbers(values):
    confound = Confound.from_numbers("dose", sorted(values), None)
    assert 2 <= len(confound.groups) <= 3
    assert (np.diff(confound.codes) >= 0).all()


@pytest.mark.parametrize(
    ("name", "values", "bands_only"),
    [
        ("sex", [0, 1], False),
        ("site", range(1, 10), False),
        ("age_group", [1, 2, 3], True),
        ("Age", [25, 35, 45], True),
        ("age", [19, 20, 21], False),
        ("stage", [1, 2, 3], False),
    ],
)
def test_a_few_numbers_are_categories(name, values, bands_only):
    confound = Confound.from_numbers(name, list(values) * 3, None)
    assert confound.groups == tuple(map(str, values))
    assert confound.numbers is None
    assert confound.bands_only == bands_only


@pytest.mark.parametrize(
    ("name", "ordered", "bands_only"),
    [
        ("years", ["<20", "20-29", "30 – 64", "65+"], True),
        ("years", ["Below 40", "40 to 55", "over 55", "declined"], True),
        ("years", ["(5, 18]", "(18, 40]", "(100, inf]"], True),
        ("AgeGroup", ["young", "middle-aged", "old"], True),
        ("room", ["room 2", "Room 3", "room 10"], False),
        ("language", ["de", "en"], False),
    ],
)
def test_categories_are_put_in_order(name, ordered, bands_only):
    confound = Confound.from_categories(name, [None, " ", *ordered[::-1]])
    assert confound.groups == (*ordered, "missing")
    assert confound.bands_only == bands_only


def test_a_subset_keeps_only_its_own_groups():
    subset = Confound.from_numbers("age", [20, 45, 70, np.nan], [30, 50]).take(np.array([2, 0]))
    assert subset.groups == ("under 30", "50 and over")
    assert (list(subset.codes), list(subset.numbers)) == ([1, 0], [70, 20])


def test_identifiers_and_absurd_crossings_are_refused():
    with pytest.raises(VoxlensError, match=r"'email' has 80 different values.*leave it out"):
        category("email", range(80))
    rows = np.arange(2500)
    with pytest.raises(VoxlensError, match=r"a × b makes 2,500 cells.*fewer confounds"):
        assess(people(rows % 2), [category("a", rows % 50), category("b", rows // 50)])
