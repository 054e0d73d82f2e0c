"""A drawing as vectors with embedded fonts: a PDF of its own, or a part of the report's."""
# mypy: disable-error-code="import-untyped"

import io

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Flowable

from engine.evaluation.units import Floats
from engine.reports.drawing.fonts import BOLD, SANS, register_pdf_fonts
from engine.reports.drawing.shapes import POINTS_AN_INCH, WIDTH, Drawing, Line, Marks, Text

_ROUND = 1
_SHARE_BEFORE = {"left": 0, "center": 0.5, "right": 1}


register_pdf_fonts()


def as_pdf(drawing: Drawing) -> bytes:
    output, flowable = io.BytesIO(), DrawingFlowable(drawing)
    below = -drawing.bottom * POINTS_AN_INCH
    size = flowable.width, flowable.height + below
    # The default font would be listed without being embedded, which journals refuse.
    canvas = Canvas(output, size, invariant=True, initialFontName=SANS)
    canvas.setCreator("Voxlens")
    flowable.drawOn(canvas, 0, below)
    canvas.save()
    return output.getvalue()


class DrawingFlowable(Flowable):
    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self._shapes = drawing.shapes
        self.width, self.height = WIDTH * POINTS_AN_INCH, drawing.height * POINTS_AN_INCH

    def draw(self) -> None:
        self.canv.setLineJoin(_ROUND)
        for shape in self._shapes:
            self.canv.saveState()
            if isinstance(shape, Line):
                _line(self.canv, shape)
            elif isinstance(shape, Marks):
                _marks(self.canv, shape)
            else:
                _text(self.canv, shape)
            self.canv.restoreState()


def _path(points: Floats) -> PDFPathObject:
    path, (first, *others) = PDFPathObject(), points.tolist()
    path.moveTo(*first)
    for point in others:
        path.lineTo(*point)
    return path


def _line(canvas: Canvas, line: Line) -> None:
    canvas.setStrokeColor(line.pen.colour)
    canvas.setLineWidth(line.pen.width)
    canvas.setDash(list(line.pen.dashes))
    canvas.drawPath(_path(line.places * POINTS_AN_INCH))


def _marks(canvas: Canvas, marks: Marks) -> None:
    marker, outline = marks.marker, marks.marker.outline
    canvas.setFillColor(marker.fill, marker.opacity)
    canvas.setStrokeColor(marker.colour)
    canvas.setLineWidth(marker.edge)
    for centre in marks.places * POINTS_AN_INCH:
        if outline is None:
            canvas.circle(*centre.tolist(), marker.size / 2, stroke=marker.hollow, fill=True)
        else:
            path = _path(centre + outline)
            path.close()
            canvas.drawPath(path, stroke=marker.hollow, fill=True)


def _text(canvas: Canvas, text: Text) -> None:
    font = BOLD if text.bold else SANS
    canvas.setFont(font, text.size)
    canvas.setFillColor(text.colour)
    canvas.translate(text.x * POINTS_AN_INCH, text.y * POINTS_AN_INCH)
    canvas.rotate(90 * text.upward)
    before = _SHARE_BEFORE[text.align] * stringWidth(text.shown, font, text.size)
    canvas.drawString(-before, 0, text.shown)
