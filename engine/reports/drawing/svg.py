"""A drawing as SVG, in which text stays text."""

from html import escape

import numpy as np

from engine.evaluation.units import Floats
from engine.reports.drawing.shapes import POINTS_AN_INCH, WIDTH, Drawing, Line, Marks, Text

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def as_svg(drawing: Drawing) -> bytes:
    width, height = WIDTH * POINTS_AN_INCH, (drawing.height - drawing.bottom) * POINTS_AN_INCH
    parts = [
        '<?xml version="1.0" encoding="utf-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.1f}pt" height="{height:.1f}pt" '
        f'viewBox="0 0 {width:.1f} {height:.1f}" stroke-linejoin="round" '
        'font-family="DejaVu Sans, Helvetica, Arial, sans-serif">',
        f'<rect width="{width:.1f}" height="{height:.1f}" fill="#ffffff"/>',
    ]
    for shape in drawing.shapes:
        if isinstance(shape, Line):
            parts.append(_line(shape, drawing.height))
        elif isinstance(shape, Marks):
            parts.append(_marks(shape, drawing.height))
        else:
            parts.append(_text(shape, drawing.height))
    return "\n".join([*parts, "</svg>\n"]).encode()


def _from_the_top(places: Floats, top: float) -> Floats:
    return (places * (1, -1) + (0, top)) * POINTS_AN_INCH


def _pairs(points: Floats) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points.tolist())


def _line(line: Line, top: float) -> str:
    pen = line.pen
    dashes = f' stroke-dasharray="{" ".join(map(str, pen.dashes))}"' * bool(pen.dashes)
    return (
        f'<polyline points="{_pairs(_from_the_top(line.places, top))}" fill="none" '
        f'stroke="{pen.colour}" stroke-width="{pen.width}"{dashes}/>'
    )


def _marks(marks: Marks, top: float) -> str:
    marker, outline, centres = marks.marker, marks.marker.outline, _from_the_top(marks.places, top)
    if outline is None:
        radius = f"{marker.size / 2:.2f}"
        each = [f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{radius}"/>' for x, y in centres.tolist()]
    else:
        corners = outline * (1, -1)
        sides, starts = _pairs(np.diff(corners, axis=0)), (centres + corners[0]).tolist()
        each = [f'<path d="M{x:.2f},{y:.2f}l{sides}z"/>' for x, y in starts]
    edge = f' stroke="{marker.colour}" stroke-width="{marker.edge}"' * marker.hollow
    return f'<g fill="{marker.fill}" fill-opacity="{marker.opacity}"{edge}>{"".join(each)}</g>'


def _text(text: Text, top: float) -> str:
    x, y = text.x * POINTS_AN_INCH, (top - text.y) * POINTS_AN_INCH
    style = ' font-weight="bold"' * text.bold
    style += f' transform="rotate(-90 {x:.2f} {y:.2f})"' * text.upward
    return (
        f'<text x="{x:.2f}" y="{y:.2f}" font-size="{text.size}" fill="{text.colour}" '
        f'text-anchor="{_ANCHORS[text.align]}"{style}>{escape(text.shown)}</text>'
    )
