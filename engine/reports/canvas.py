"""The style and the page that all charts share.

Positions are worked out in inches, without pyplot or a layout engine, which would double the time
that a report takes.
"""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from engine.reports import palette
from engine.reports.document import Chart

WIDTH = 6.8
"""Inches: the text width of an A4 page, and about that of a journal's."""
DPI = 300

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "text.color": palette.INK,
    "text.parse_math": False,  # A dollar sign in a label is a dollar sign.
    "axes.edgecolor": palette.CHANCE,
    "axes.labelcolor": palette.INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "grid.color": palette.RULE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "voxlens",  # Otherwise identifiers are random, and no two files are equal.
    "xtick.color": palette.MUTED,
    "ytick.color": palette.MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_NO_METADATA = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {"Software": None},
}


def new_figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH, height))


def add_panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes placed in inches from the lower left corner."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def render_chart(chart: Chart, suffix: str, *, notices: Sequence[str] = ()) -> bytes:
    """The chart as SVG or PNG. One that leaves its report takes the `notices` along."""
    image = io.BytesIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        # A browser finds its own font for scripts that ours lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        figure = chart.draw()
        page = _add_notices(figure, notices) if notices else None
        figure.savefig(
            image, format=suffix, dpi=DPI, metadata=_NO_METADATA[suffix], bbox_inches=page
        )
    return image.getvalue()


def _add_notices(figure: Figure, notices: Sequence[str]) -> Bbox:
    lines = [line for notice in notices for line in textwrap.wrap(notice, 125)]
    figure.text(0.01, 0, "\n".join(lines), va="top", size=6.5, color=palette.MUTED)
    return Bbox.from_extents(0, -0.12 * len(lines) - 0.05, WIDTH, figure.get_figheight())
