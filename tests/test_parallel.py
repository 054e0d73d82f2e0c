import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.parallel import bundles, map_on_cores, usable_cores


@given(st.lists(st.integers()))
def test_results_come_in_order(items):
    assert list(map_on_cores(str, iter(items))) == [str(item) for item in items]


def test_work_on_a_core_starts_no_threads_of_its_own():
    def threads_used(_):
        inner = set(map_on_cores(lambda _: threading.get_ident(), range(5)))
        return usable_cores(), inner == {threading.get_ident()}

    assert set(map_on_cores(threads_used, range(4))) == {(1, True)}


def test_a_failure_stops_the_work_that_had_not_begun():
    begun = []

    def fail(item):
        begun.append(item)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        list(map_on_cores(fail, range(10_000)))
    assert len(begun) <= usable_cores() + 3


def test_a_bundle_closes_once_it_is_full():
    assert list(bundles([1, 2, 9, 1, 1, 1, 2], float, 3)) == [[1, 2], [9], [1, 1, 1], [2]]
