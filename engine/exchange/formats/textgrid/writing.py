"""The long form, laid out as Praat does."""

from collections.abc import Iterator

from engine.annotations.tiers import SECOND, Segment, Tier, TierKind
from engine.exchange.export import Export
from engine.exchange.formats.textgrid.reading import KINDS
from engine.exchange.kinds import tiers_by_kind
from engine.exchange.wording import seconds

_CLASSES = {kind: name for name, kind in KINDS.items()}


def write(export: Export) -> str:
    if not export.tiers:
        export.note("needs a tier, so an empty one is added")
        export.tiers = [Tier("tier", TierKind.INTERVAL)]
    export.tiers = [
        part
        for tier in export.tiers
        for part in tiers_by_kind(tier.name, tier.segments, tier.kind, export.notes)
    ]
    export.note_segments(
        "cannot tell an unlabelled interval from a gap, so these keep only their boundaries",
        lambda each: not each.label and each.start < each.end,
    )
    export.spread_overlaps()
    segments = [each for tier in export.tiers for each in tier.segments]
    start = min([0, *(each.start for each in segments)])
    end = max([export.duration or 0, 0, *(each.end for each in segments)])
    if end == start:
        end += SECOND  # Praat has no TextGrid without a length.
    lines = [
        'File type = "ooTextFile"\nObject class = "TextGrid"\n',
        _span(start, end, ""),
        f"tiers? <exists> \nsize = {len(export.tiers)} \nitem []: ",
    ]
    for number, tier in enumerate(export.tiers, start=1):
        lines += [
            f"    item [{number}]:",
            f"        class = {_literal(_CLASSES[tier.kind])} ",
            f"        name = {_literal(tier.name)} ",
            _span(start, end, " " * 8),
            *(_points(tier) if tier.kind == TierKind.POINT else _intervals(tier, start, end)),
        ]
    return "\n".join(lines) + "\n"


def _points(tier: Tier) -> Iterator[str]:
    yield f"        points: size = {len(tier.segments)} "
    for number, point in enumerate(tier.segments, start=1):
        yield f"        points [{number}]:"
        yield f"            number = {seconds(point.start)} "
        yield f"            mark = {_literal(point.label)} "


def _intervals(tier: Tier, start: int, end: int) -> Iterator[str]:
    """Praat's intervals cover the whole tier, so blank ones fill the gaps."""
    filled = []
    for segment in tier.segments:
        if start < segment.start:
            filled.append(Segment(start, segment.start))
        filled.append(segment)
        start = segment.end
    if start < end:
        filled.append(Segment(start, end))
    yield f"        intervals: size = {len(filled)} "
    for number, interval in enumerate(filled, start=1):
        yield f"        intervals [{number}]:"
        yield _span(interval.start, interval.end, " " * 12)
        yield f"            text = {_literal(interval.label)} "


def _span(start: int, end: int, indent: str) -> str:
    return f"{indent}xmin = {seconds(start)} \n{indent}xmax = {seconds(end)} "


def _literal(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
