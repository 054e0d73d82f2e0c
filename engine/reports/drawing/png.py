"""A drawing as PNG, rasterised by Matplotlib."""

import io
import warnings

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from engine.reports.drawing.shapes import WIDTH, Drawing, Line, Marks, Shape

DPI = 300


def as_png(drawing: Drawing) -> bytes:
    image = io.BytesIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"lines.scale_dashes": False, "lines.solid_capstyle": "butt"})
        figure = Figure(figsize=(WIDTH, drawing.height - drawing.bottom))
        inches = Affine2D().translate(0, -drawing.bottom) + figure.dpi_scale_trans
        for shape in drawing.shapes:
            figure.add_artist(_artist(shape)).set(transform=inches, zorder=1)
        figure.savefig(image, format="png", dpi=DPI, metadata={"Software": None})
    return image.getvalue()


def _artist(shape: Shape) -> Artist:
    if isinstance(shape, Line):
        pen, (x, y) = shape.pen, shape.places.T
        line = Line2D(x, y, linewidth=pen.width, color=pen.colour)
        line.set_dashes(pen.dashes)
        return line
    if isinstance(shape, Marks):
        marker, outline, (x, y) = shape.marker, shape.marker.outline, shape.places.T
        return Line2D(
            x,
            y,
            linestyle="",
            marker="o" if outline is None else Path([*outline, outline[0]], closed=True),
            markersize=marker.size if outline is None else 2 * np.abs(outline).max(),
            markerfacecolor=marker.fill,
            markeredgecolor=marker.colour,
            markeredgewidth=marker.edge,
            alpha=marker.opacity,
        )
    return Text(
        shape.x,
        shape.y,
        shape.shown,
        color=shape.colour,
        horizontalalignment=shape.align,
        size=shape.size,
        weight="bold" if shape.bold else "normal",
        rotation=90 * shape.upward,
        rotation_mode="anchor",
        parse_math=False,
    )
