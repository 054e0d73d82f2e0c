import math

import pytest

from engine.evaluation.estimate import Estimate
from engine.reports import wording


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.5, "0.500"),
        (-0.25, "−0.250"),
        (-0.0001, "0.000"),
        (12.345678, "12.35"),
        (12345.6, "12,346"),
        (math.nan, "–"),
    ],
)
def test_numbers(value, text):
    assert wording.number(value) == text


def test_an_unknown_interval_is_said_to_be_missing():
    assert wording.value_over_interval(Estimate(1, math.nan, math.nan)) == "1.000\nno interval"


def test_a_tiny_p_value_is_not_written_as_zero():
    assert [wording.p_value(p) for p in (1e-9, 0.005)] == ["< 0.001", "0.005"]
