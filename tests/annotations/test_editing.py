import pytest

from engine.annotations import editing
from engine.annotations.editing import SHORTEST, Change
from engine.annotations.tiers import Segment, ticks

END = ticks(10)


def at(start, end, label="", machine=False):
    return Segment(ticks(start), ticks(end), label, machine, 0.5 if machine else 1.0)


A, B, C = at(1, 2, "a", machine=True), at(2, 3, "b"), at(5, 6, "c")


@pytest.mark.parametrize(
    ("segment", "edge", "to", "alone", "expected"),
    [
        (A, "end", 2.5, False, [at(1, 2.5, "a"), at(2.5, 3, "b")]),
        (B, "start", 0, False, [at(1.001, 3, "b"), at(1, 1.001, "a")]),
        (A, "end", 1.5, True, [at(1, 1.5, "a")]),
        (A, "end", 2.5, True, []),
        (B, "end", 9, False, [at(2, 5, "b")]),
        (C, "end", 99, False, [at(5, 10, "c")]),
        (C, "start", 8, False, [at(5.999, 6, "c")]),
        (A, "start", -4, False, [at(0, 2, "a")]),
    ],
)
def test_a_boundary_takes_its_neighbour_along_and_crosses_nothing(
    segment, edge, to, alone, expected
):
    change = editing.move_edge([A, B, C], segment, edge, ticks(to), END, alone=alone)
    assert list(change.added) == expected
    assert len(change.removed) == len(expected)


def test_segments_that_overlap_already_do_not_stop_each_other():
    over = at(5.5, 7)
    assert editing.move_edge([B, C, over], over, "start", 0, END).added == (at(3, 7),)
    assert editing.shift([B, C, over], over, ticks(-1), END).added == (at(4.5, 6),)


def test_an_interval_stops_at_its_neighbour_and_a_point_passes():
    assert editing.shift([B, C], C, ticks(-4), END).added == (at(3, 4, "c"),)
    points = [at(1, 1), at(2, 2)]
    assert editing.move_edge(points, points[0], "start", ticks(12), END).added == (at(10, 10),)


def test_splitting_then_merging_gives_the_segment_back_as_a_persons():
    parts = editing.split(A, ticks(1.25)).added
    assert sorted(parts) == [at(1, 1.25, "a"), at(1.25, 2, "a")]
    assert editing.merge(parts).added == (at(1, 2, "a"),)
    assert editing.split(A, A.start + SHORTEST - 1) == Change()


def test_merging_keeps_every_word():
    said = [at(0, 1, "no"), at(1, 2), at(2, 3, "no"), at(4, 5, "more")]
    assert editing.merge(said).added == (at(0, 5, "no no more"),)


def test_confirming_a_label_accepts_a_suggestion_and_leaves_a_persons_alone():
    assert editing.relabel(A, "a") == editing.accept([A, B]) == Change((A,), (at(1, 2, "a"),))
    assert editing.relabel(B, "b") == Change()


def test_boundaries_are_copied_blank_and_only_where_nothing_is_marked():
    assert editing.blank_copies([A, B, C], [at(2.5, 5, "mine")]).added == (at(1, 2), at(5, 6))
    assert editing.blank_copies([at(1, 1, "x"), at(2, 2)], [at(2, 2, "y")]).added == (at(1, 1),)
