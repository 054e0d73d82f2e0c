"""The long, short and chronological forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine import limits
from engine.annotations.tiers import Segment, TierKind
from engine.errors import VoxlensError
from engine.exchange import excess
from engine.exchange.overlaps import rejoined
from engine.exchange.source import Source
from engine.exchange.wording import quoted, seconds
from engine.phrases import counted

KINDS = {"IntervalTier": TierKind.INTERVAL, "TextTier": TierKind.POINT}
_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_REMEDY = "Correct it, or save the TextGrid again from Praat as a text file."
# To Praat only texts, numbers and <flags> are data, which makes the long form the short one.
_TOKEN = re.compile(
    rf"""
    "(?P<text> [^"]*+ (?:""[^"]*+){{0,{limits.LONGEST_LABEL}}} )"  # Bounded, to bound the memory.
    | (?P<word> [-+.\d"<] [^\s!]* )
    | ![^\r\n]*  # A comment.
    | \[\d*\]  # The long form's numbering.
    """,
    re.VERBOSE | re.ASCII,
)


class _Values:
    """The file's data in order, and the line that the latest value began on."""

    def __init__(self, source: Source) -> None:
        self._source = source
        # In a file with Windows' or an old Mac's line ends, those in labels are line ends too.
        line_end = re.search("\r\n?|\n", source.text)
        self._text = source.text.replace(line_end[0], "\n") if line_end else source.text
        self._matches = (match for match in _TOKEN.finditer(self._text) if match.lastgroup)
        self._coming = next(self._matches, None)
        self._counted_to = 0
        self.line = 1

    @property
    def ended(self) -> bool:
        return self._coming is None

    def fault(self, problem: str) -> VoxlensError:
        return self._source.fault(self.line, f"{problem} {_REMEDY}")

    def take(self, group: str, wanted: str) -> str:
        match = self._coming
        if match is None:
            raise self.fault(f"The file ends where {wanted} should follow.")
        place = match.start()
        self.line += self._text.count("\n", self._counted_to, place)
        self._counted_to = place
        if match.lastgroup != group:
            raise self.fault(f"{quoted(match[0])} stands where {wanted} should.")
        self._coming = next(self._matches, None)
        return match[group]

    def text(self) -> str:
        return self.take("text", "a text in quotation marks").replace('""', '"')

    def time(self) -> int:
        return self._source.time(self.take("word", "a time"), self.line)

    def count(self, most: int, if_more: str) -> int:
        word = self.take("word", "a count")
        if not (word.isascii() and word.isdigit()):
            raise self.fault(f"{quoted(word)} is not a count.")
        if float(word) > most:
            raise self._source.fault(self.line, if_more)
        return int(float(word))


@dataclass
class _ReadTier:
    kind: TierKind
    name: str
    segments: list[Segment] = field(default_factory=list)
    after_blank: bool = False
    lost_boundaries: int = 0


def read(source: Source) -> None:
    values = _Values(source)
    file_type = values.take("text", "the header of a TextGrid")
    if file_type != _CHRONOLOGICAL and not (
        file_type.startswith("ooTextFile") and values.text() == "TextGrid"
    ):
        raise values.fault("This is not a TextGrid.")
    start, end = values.time(), values.time()
    source.duration = end if end > 0 else None
    if start:
        source.notes.append(
            f"The TextGrid's own start, {seconds(start)} s, is not kept. Its times are unchanged."
        )
    body = _chronological_tiers if file_type == _CHRONOLOGICAL else _consecutive_tiers
    for tier in body(source, values):
        source.add_tier(tier.name, tier.segments, tier.kind)
        if tier.lost_boundaries:
            source.notes.append(
                f"Blank intervals are gaps, so {quoted(tier.name)} loses "
                f"{counted(tier.lost_boundaries, 'division')} between two of them."
            )
    source.tiers = rejoined(source.tiers)


def _consecutive_tiers(source: Source, values: _Values) -> Iterator[_ReadTier]:
    has_tiers = values.take("word", "<exists>") != "<absent>"
    for _ in range(values.count(limits.MOST_TIERS, excess.TOO_MANY_TIERS) if has_tiers else 0):
        tier = _tier_header(values)
        # The gaps around segments count as intervals too.
        for _ in range(values.count(2 * limits.MOST_SEGMENTS + 1, excess.TOO_MANY_SEGMENTS)):
            _read_entry(source, values, tier)
        yield tier
    if not values.ended:
        raise values.fault("More follows than the sizes in the file allow for.")


def _chronological_tiers(source: Source, values: _Values) -> Iterator[_ReadTier]:
    tier_count = values.count(limits.MOST_TIERS, excess.TOO_MANY_TIERS)
    tiers = [_tier_header(values) for _ in range(tier_count)]
    unknown = f"There is no tier of this number. {_REMEDY}"
    while not values.ended:
        if not (number := values.count(tier_count, unknown)):
            raise source.fault(values.line, unknown)
        _read_entry(source, values, tiers[number - 1])
    yield from tiers


def _tier_header(values: _Values) -> _ReadTier:
    if (name := values.text()) not in KINDS:
        raise values.fault(f"{quoted(name)} is not a class of tier.")
    tier = _ReadTier(KINDS[name], values.text())
    # Its own start and end, which Praat means to be the TextGrid's.
    values.time()
    values.time()
    return tier


def _read_entry(source: Source, values: _Values, tier: _ReadTier) -> None:
    start = values.time()
    end = values.time() if tier.kind == TierKind.INTERVAL else start
    label = values.text()
    blank = tier.kind == TierKind.INTERVAL and not label
    if not blank:
        tier.segments.append(source.segment(start, end, label, values.line))
    tier.lost_boundaries += blank and tier.after_blank
    tier.after_blank = blank
