"""The PDF's fonts and text styles."""
# mypy: disable-error-code="import-untyped"

from html import escape

from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.platypus import Paragraph

from engine.reports import palette
from engine.reports.drawing.fonts import BOLD, SANS, SERIF, register_pdf_fonts

register_pdf_fonts()


def _style(
    size: float, font: str = SANS, colour: str = palette.INK, **more: float
) -> ParagraphStyle:
    settings = {"leading": size * 1.45, **more}
    return ParagraphStyle("", fontName=font, fontSize=size, textColor=colour, **settings)


TITLE = _style(19, SERIF, leading=24, spaceBefore=3, spaceAfter=6)
HEADING = _style(12, SERIF, spaceBefore=16, spaceAfter=6)
HEADLINE = _style(13, SERIF, spaceAfter=5)
BODY = _style(8.8, leading=13.5, spaceAfter=6)
SUBTITLE = _style(8.8, colour=palette.MUTED, spaceAfter=8)
KEY_VALUE = _style(15, BOLD)
CAPTION = _style(8, spaceBefore=6, spaceAfter=5)
TERM = _style(8.2, BOLD)
FACT = _style(8.2)
NOTE = _style(7, colour=palette.MUTED)
WORDS = _style(7.6, leading=10.4)
WORDS_HEADER = _style(7.6, BOLD, leading=10.4)
NUMBERS = _style(7.6, leading=10.4, alignment=TA_RIGHT)
NUMBERS_HEADER = _style(7.6, BOLD, leading=10.4, alignment=TA_RIGHT)
DETAIL_SIZE = 6.4


def plain(text: str, style: ParagraphStyle) -> Paragraph:
    return Paragraph(escape(text), style)


def captioned(label: str, caption: str) -> Paragraph:
    return Paragraph(f'<font name="{BOLD}">{label}.</font> {escape(caption)}', CAPTION)


def cell(text: str, style: ParagraphStyle) -> Paragraph:
    value, _, detail = map(escape, text.partition("\n"))
    if detail:
        value += f'<br/><font size="{DETAIL_SIZE}" color="{palette.MUTED}">{detail}</font>'
    return Paragraph(value, style)


def cell_width(text: str, font: str = SANS) -> float:
    """The points that `cell` needs in order not to wrap."""
    value, _, detail = text.partition("\n")
    return max(
        pdfmetrics.stringWidth(value, font, WORDS.fontSize),
        pdfmetrics.stringWidth(detail, font, DETAIL_SIZE),
    )
