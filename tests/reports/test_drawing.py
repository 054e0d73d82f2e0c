import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from engine.reports import palette
from engine.reports.charts.curves import draw_roc
from engine.reports.charts.rows import Reference, draw_forest
from engine.reports.drawing.axis import Axis, limits_around
from engine.reports.drawing.png import DPI, as_png
from engine.reports.drawing.shapes import Line
from engine.reports.drawing.svg import as_svg

LEGEND = {"model": "Model", "chance": "Chance"}


def forest(**columns):
    usual = {"heading": "", "label": "a", "text": "", "colour": palette.MODEL, "hollow": False}
    return draw_forest(pd.DataFrame(usual | columns), "AUC", [Reference("Chance", 0.5, "#000000")])


@pytest.mark.parametrize(
    ("low", "high", "shares", "expected"),
    [
        (0.47, 1.02, False, "0.5 0.6 0.7 0.8 0.9 1.0"),
        (-0.06, 0.06, False, "−0.050 −0.025 0.000 0.025 0.050"),
        (0, 0.8, True, "0% 20% 40% 60% 80%"),
        (0, 61_000, False, "0 20,000 40,000 60,000"),
    ],
)
def test_ticks_are_round(low, high, shares, expected):
    assert " ".join(w for _, w in Axis.between(low, high, "", shares=shares).ticks) == expected


@pytest.mark.parametrize("values", [[np.nan], [0], [3, 3], [1e12, 1e12 + 1e-3], [0, 1e-15]])
def test_any_values_give_an_axis(values):
    axis = Axis.between(*limits_around(values), "")
    assert 1 < len(axis.ticks) < 8
    assert not (np.abs(axis.share(values) - 0.5) > 0.5).any()


def test_a_point_lies_over_its_tick_in_svg_and_in_png():
    drawing = forest(value=[0.8], low=[0.5], high=[1.0])
    chart = ElementTree.fromstring(as_svg(drawing))
    tick = next(each for each in chart.findall(".//{*}text") if each.text == "0.8")
    dot = chart.find(".//{*}circle")
    assert dot.get("cx") == tick.get("x")
    x, y = (float(dot.get(name)) * DPI / 72 for name in ("cx", "cy"))
    with Image.open(io.BytesIO(as_png(drawing))) as image:
        assert image.getpixel((x, y - 8))[:3] == (0x00, 0x72, 0xB2)
        assert image.getpixel((x + 30, y - 8))[:3] == (255, 255, 255)


def test_unknown_figures_and_control_characters_leave_valid_svg():
    svg = as_svg(forest(value=[0.7, np.nan], low=np.nan, high=np.nan, label=["a\x00\x1b", "b"]))
    assert len(ElementTree.fromstring(svg).findall(".//{*}circle")) == 1
    assert not re.search(rb"\bnan\b", svg)


def test_a_curve_of_many_people_keeps_its_shape_with_few_corners():
    rates = np.linspace(0, 1, 200_001)
    drawing = draw_roc(pd.DataFrame({"curve": "model", "fpr": rates, "tpr": rates**0.5}), LEGEND)
    curve = max((each.places for each in drawing.shapes if isinstance(each, Line)), key=len)
    x, y = ((curve - curve[0]) / (curve[-1] - curve[0])).T
    assert len(curve) < 3000
    assert np.trapezoid(y, x) == pytest.approx(2 / 3, abs=1e-3)
