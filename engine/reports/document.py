"""What a report is made of. All text is plain: each renderer escapes it in its own way."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from engine.reports.drawing.shapes import Drawing

ChartName = Literal[
    "roc", "comparison", "rates", "groups", "thresholds", "map", "controls", "noise", "ranking",
    "recipes",
]  # fmt: skip
"""Listed here so that the files of an export are known before anything is computed."""


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class KeyFigure:
    label: str
    value: str
    detail: str


@dataclass(frozen=True)
class Banner:
    """A conclusion, with the few numbers that it rests on."""

    headline: str
    sentence: str
    figures: Sequence[KeyFigure]
    favourable: bool


@dataclass(frozen=True)
class Facts:
    """Terms, each with its explanation or value."""

    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    """In a cell, what follows a line break is set smaller, as an interval is under its value."""
    text_columns: int = 1
    """How many columns, from the left, hold words. The rest hold numbers."""
    note: str = ""
    links: Sequence[str] = ()
    """For each row, a file beside the report that its first cell leads to."""


@dataclass(frozen=True)
class Chart:
    name: ChartName
    caption: str
    draw: Callable[[], "Drawing"]


Block = Paragraph | Banner | Facts | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    notices: Sequence[str]
    sections: Sequence[Section]
    footer: str = "Voxlens is for research. It is not a medical device and not for diagnosis."

    @property
    def blocks(self) -> Iterable[Block]:
        return (block for section in self.sections for block in section.blocks)

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]

    def label(self, block: Table | Chart) -> str:
        """Such as "Table 2"."""
        peers = [id(peer) for peer in self.blocks if type(peer) is type(block)]
        return f"{'Table' if isinstance(block, Table) else 'Figure'} {peers.index(id(block)) + 1}"
