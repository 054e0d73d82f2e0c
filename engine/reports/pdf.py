"""A document as a PDF."""
# mypy: disable-error-code="import-untyped"

import io
from collections.abc import Sequence
from typing import assert_never

from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import inch
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Spacer

from engine.reports import palette, pdf_text
from engine.reports.document import Banner, Block, Chart, Document, Facts, Paragraph, Table
from engine.reports.drawing.pdf import DrawingFlowable
from engine.reports.drawing.shapes import WIDTH
from engine.reports.pdf_text import captioned, cell, cell_width, plain

_WIDTH = WIDTH * inch
_MARGIN = (A4[0] - _WIDTH) / 2
_GUTTER = 9
_INSET = 12
_UNBROKEN_HEIGHT = 4.5 * inch
"""A block up to this tall moves whole to the next page. A taller one starts where it is."""
_ALL = ((0, 0), (-1, -1))
_FLUSH = [("LEFTPADDING", *_ALL, 0), ("RIGHTPADDING", *_ALL, 0), ("VALIGN", *_ALL, "TOP")]


def render_pdf(document: Document) -> bytes:
    def draw_footer(canvas: Canvas, template: platypus.BaseDocTemplate) -> None:
        canvas.setFont(pdf_text.SANS, pdf_text.NOTE.fontSize)
        canvas.setFillColor(palette.MUTED)
        canvas.drawString(_MARGIN, _MARGIN * 0.6, document.footer)
        canvas.drawRightString(_MARGIN + _WIDTH, _MARGIN * 0.6, str(template.page))

    frame = platypus.Frame(_MARGIN, _MARGIN, _WIDTH, A4[1] - 2 * _MARGIN, 0, 0, 0, 0)
    output = io.BytesIO()
    platypus.BaseDocTemplate(
        output,
        pagesize=A4,
        pageTemplates=[platypus.PageTemplate(frames=[frame], onPage=draw_footer)],
        title=document.title,
        author="",
        subject="",
        creator="Voxlens",
        lang="en",
        initialFontName=pdf_text.SANS,
        invariant=True,  # No date or random identifier, so equal results give equal files.
    ).build(_story(document))
    return output.getvalue()


def _story(document: Document) -> list[Flowable]:
    story = [
        plain("VOXLENS REPORT", pdf_text.NOTE),
        plain(document.title, pdf_text.TITLE),
        plain(document.subtitle, pdf_text.SUBTITLE),
    ]
    for notice in document.notices:
        story += [_panel([plain(notice, pdf_text.BODY)], palette.NOTICE, padding=6), Spacer(0, 4)]
    for section in document.sections:
        heading = [plain(section.title, pdf_text.HEADING)]
        for block in section.blocks:
            parts = [*heading, *_flowables(block, document)]
            heading = []
            height = sum(
                part.wrap(_WIDTH, A4[1])[1] + part.getSpaceBefore() + part.getSpaceAfter()
                for part in parts
            )
            needed = height if isinstance(block, Chart) else min(height, _UNBROKEN_HEIGHT)
            story += [platypus.CondPageBreak(needed), *parts]
    return story


def _flowables(block: Block, document: Document) -> list[Flowable]:
    match block:
        case Paragraph():
            return [plain(block.text, pdf_text.BODY)]
        case Banner():
            return [_banner(block), Spacer(0, 9)]
        case Facts():
            return [_facts(block)]
        case Chart():
            caption = captioned(document.label(block), block.caption)
            return [DrawingFlowable(block.draw()), _spaced(caption)]
        case Table():
            caption = captioned(document.label(block), block.caption)
            return [caption, _table(block), _spaced(plain(block.note, pdf_text.NOTE))]
    assert_never(block)


def _spaced(last: Flowable) -> Flowable:
    last.spaceBefore, last.spaceAfter = 4, 16
    return last


def _panel(content: Sequence[Flowable], colour: str, *, padding: float) -> platypus.Table:
    style = [
        ("BACKGROUND", *_ALL, colour),
        *((f"{side}PADDING", *_ALL, _INSET) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *_ALL, padding) for side in ("TOP", "BOTTOM")),
    ]
    return platypus.Table([[content]], [_WIDTH], style=style, splitInRow=1)


def _banner(banner: Banner) -> Flowable:
    content = [plain(banner.headline, pdf_text.HEADLINE), plain(banner.sentence, pdf_text.BODY)]
    figures = [
        [
            plain(figure.label, pdf_text.NOTE),
            plain(figure.value, pdf_text.KEY_VALUE),
            plain(figure.detail, pdf_text.NOTE),
        ]
        for figure in banner.figures
    ]
    if figures:
        style = [*_FLUSH, ("LINEABOVE", *_ALL, 0.5, palette.RULE), ("TOPPADDING", *_ALL, 8)]
        content.append(platypus.Table([figures], (_WIDTH - 2 * _INSET) / len(figures), style=style))
    panel = _panel(content, palette.PANEL, padding=10)
    accent = palette.MODEL if banner.favourable else palette.CONFOUNDS
    panel.setStyle([("LINEABOVE", *_ALL, 2, accent, "butt")])
    return panel


def _facts(facts: Facts) -> Flowable:
    rows = [[plain(term, pdf_text.TERM), plain(text, pdf_text.FACT)] for term, text in facts.items]
    style = [*_FLUSH, ("LINEABOVE", *_ALL, 0.4, palette.RULE), ("RIGHTPADDING", (0, 0), (0, -1), 6)]
    return platypus.Table(rows, [0.22 * _WIDTH, 0.78 * _WIDTH], style=style, splitInRow=1)


def _table(table: Table) -> Flowable:
    def cells(row: Sequence[str], words: object, numbers: object) -> list[Flowable]:
        return [
            cell(text, words if column < table.text_columns else numbers)
            for column, text in enumerate(row)
        ]

    rows = [cells(table.header, pdf_text.WORDS_HEADER, pdf_text.NUMBERS_HEADER)]
    rows += [cells(row, pdf_text.WORDS, pdf_text.NUMBERS) for row in table.rows]
    style = [
        *_FLUSH,
        ("RIGHTPADDING", (0, 0), (-2, -1), _GUTTER),
        ("LINEBELOW", (0, 1), (-1, -1), 0.4, palette.RULE),
        ("LINEABOVE", (0, 0), (-1, 0), 0.7, palette.INK),
        ("LINEBELOW", (0, 0), (-1, 0), 0.5, palette.INK),
        ("LINEBELOW", (0, -1), (-1, -1), 0.7, palette.INK),
    ]
    return platypus.Table(rows, _column_widths(table), style=style, repeatRows=1, splitInRow=1)


def _column_widths(table: Table) -> list[float]:
    """Each column's full width if all fit; else the widest columns are narrowed, and wrap."""
    widths = [
        max(cell_width(name, pdf_text.BOLD), *map(cell_width, texts)) + _GUTTER + 1
        for name, *texts in zip(table.header, *table.rows, strict=True)
    ]
    room = _WIDTH
    for placed, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[column] = min(widths[column], room / (len(widths) - placed))
        room -= widths[column]
    return [width + room / len(widths) for width in widths]
