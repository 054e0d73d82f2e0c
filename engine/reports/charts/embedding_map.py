"""The embedding map: a column for each level, by confound above and by target below."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import pandas as pd

from engine.confounds.embedding_map import EmbeddingMap
from engine.reports import palette
from engine.reports.drawing.axis import Axis, limits_around
from engine.reports.drawing.legend import Key, legend_below
from engine.reports.drawing.panel import Panel
from engine.reports.drawing.shapes import WIDTH, Drawing, Marker, Text, on_one_line

_SIDE, _STRIDE, _LEGEND = 1.85, 2.2, 0.95
_MOST_IN_LEGEND = 8


def draw_embedding_map(embedding_map: EmbeddingMap) -> Drawing:
    drawing = Drawing(2 * (_SIDE + _LEGEND) + 0.4)
    margin = (WIDTH - _STRIDE * len(embedding_map.panels)) / 2 + 0.25
    for column, level in enumerate(embedding_map.panels):
        across = Axis(*limits_around(level.points["x"]), label="UMAP 1")
        up = Axis(*limits_around(level.points["y"]), label="UMAP 2")
        below = Panel(drawing, margin + _STRIDE * column, _LEGEND, _SIDE, _SIDE, across, up)
        above = replace(below, bottom=_SIDE + 2 * _LEGEND)
        above.frame(textwrap.fill(level.title, 30, max_lines=2, placeholder="…"))
        _scatter(above, level.points, "group", level.confound, level.groups)
        below.frame()
        _scatter(below, level.points, "label", embedding_map.target, embedding_map.labels)
    return drawing


def _scatter(
    panel: Panel, points: pd.DataFrame, column: str, name: str, groups: Sequence[str]
) -> None:
    size = min(14, max(2, 2500 / len(points))) ** 0.5
    keys = []
    for group, colour, shape in zip(groups, cycle(palette.CATEGORIES), cycle(palette.MARKERS)):
        own, marker = points[points[column] == group], Marker(colour, size, shape, opacity=0.7)
        panel.marks(own["x"], own["y"], marker)
        words = on_one_line(group if len(group) <= 16 else f"{group[:15]}…")
        keys.append(Key(words, marker=replace(marker, size=4.5), size=6.5))
    title = name[:30] + f" ({_MOST_IN_LEGEND} of {len(groups)})" * (len(groups) > _MOST_IN_LEGEND)
    centre, keys = panel.left + _SIDE / 2, keys[:_MOST_IN_LEGEND]
    panel.drawing.write(Text(centre, panel.bottom - 0.34, on_one_line(title), "center", 7))
    half = (len(keys) + 1) // 2
    columns = [some for some in (keys[:half], keys[half:]) if some]
    legend_below(panel.drawing, columns, centre, panel.bottom - 0.38, 0.12)
