"""The embedding map: a column for each level, by confound above and by target below."""

import textwrap
from collections.abc import Sequence
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.confounds.embedding_map import EmbeddingMap
from engine.reports import palette
from engine.reports.canvas import WIDTH, add_panel, new_figure

_SIDE, _STRIDE, _LEGEND = 1.85, 2.2, 0.95
_MOST_IN_LEGEND = 8


def draw_embedding_map(embedding_map: EmbeddingMap) -> Figure:
    figure = new_figure(2 * (_SIDE + _LEGEND) + 0.4)
    margin = (WIDTH - _STRIDE * len(embedding_map.panels)) / 2 + 0.25
    for column, level in enumerate(embedding_map.panels):
        left = margin + _STRIDE * column
        above = add_panel(figure, left, _SIDE + 2 * _LEGEND, _SIDE, _SIDE)
        _scatter(above, level.points, "group", level.confound, level.groups)
        above.set_title(textwrap.fill(level.title, 30, max_lines=2, placeholder="…"))
        below = add_panel(figure, left, _LEGEND, _SIDE, _SIDE)
        _scatter(below, level.points, "label", embedding_map.target, embedding_map.labels)
    return figure


def _scatter(
    panel: Axes, points: pd.DataFrame, column: str, name: str, groups: Sequence[str]
) -> None:
    size = min(14, max(2, 2500 / len(points)))
    handles = []
    for group, colour, marker in zip(groups, cycle(palette.CATEGORIES), cycle(palette.MARKERS)):
        own = points[points[column] == group]
        # As a picture, since thousands of vector marks would make the page megabytes long.
        handles.append(
            panel.scatter(
                own["x"],
                own["y"],
                size,
                colour,
                marker=marker,
                alpha=0.7,
                linewidths=0,
                rasterized=True,
            )
        )
    panel.set(xticks=(), yticks=(), xlabel="UMAP 1", ylabel="UMAP 2")
    panel.legend(
        handles[:_MOST_IN_LEGEND],
        [group if len(group) <= 16 else f"{group[:15]}…" for group in groups[:_MOST_IN_LEGEND]],
        title=name[:30]
        + (f" ({_MOST_IN_LEGEND} of {len(groups)})" * (len(groups) > _MOST_IN_LEGEND)),
        loc="upper center",
        bbox_to_anchor=(0.5, -0.1),
        ncols=2,
        fontsize=6.5,
        title_fontsize=7,
        markerscale=(20 / size) ** 0.5,
        labelspacing=0.2,
        columnspacing=0.6,
        handletextpad=0.1,
    )
