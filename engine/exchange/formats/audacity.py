"""Audacity's labels: start, end and text between tabs, all in one track."""

import re

from engine.annotations.tiers import SECOND
from engine.exchange.export import Export
from engine.exchange.kinds import points_name
from engine.exchange.source import NUMBER, Source
from engine.exchange.wording import quoted, seconds
from engine.phrases import counted, listed

_TIER = "labels"
_MICROSECOND = SECOND // 1_000_000
_ALL_QUOTED = re.compile(r'"([^"]*)"\t"([^"]*)"\t"(.*)"')


def read(source: Source) -> None:
    segments = []
    frequency_rows = 0
    for number, line in source.lines():
        if line.lstrip().removeprefix('"').startswith("\\"):
            frequency_rows += 1
            continue
        first, *rest = _cells(line)
        if not NUMBER.fullmatch(first.strip()):
            raise source.fault(
                number,
                f"{quoted(first)} is not a time in seconds. Each line of Audacity labels has a "
                "start, an end and a text, between tabs. Correct or remove the line.",
            )
        start = end = source.time(first, number)
        # As in Audacity, a point may leave out its end.
        if len(rest) == 2 or (rest and NUMBER.fullmatch(rest[0].strip())):
            end = source.time(rest.pop(0), number)
        segments.append(source.segment(start, end, "".join(rest), number))
    source.add_tier(_TIER, segments)
    if frequency_rows:
        source.notes.append(
            f"The frequency range of {counted(frequency_rows, 'label')} is not kept."
        )


def _cells(line: str) -> list[str]:
    # A spreadsheet may quote every cell. In Audacity's own files, quotes are part of the label.
    if match := _ALL_QUOTED.fullmatch(line):
        return [match[1], match[2], match[3].replace('""', '"')]
    # Scripts and editors put spaces where Audacity puts tabs.
    return line.rstrip("\t").split("\t" if "\t" in line else None, 2)


def write(export: Export) -> str:
    export.drop_empty_tiers()
    if any(tier.name not in (_TIER, points_name(_TIER)) for tier in export.tiers):
        names = listed(quoted(tier.name) for tier in export.tiers)
        export.note(f"has one track without a name, which takes the segments of {names}")
    export.replace_characters(r"\r\n|[\t\r\n]", " ", "tabs or line breaks")
    export.round_times(_MICROSECOND, has_points=True)
    return "".join(
        f"{seconds(each.start, 6)}\t{seconds(each.end, 6)}\t{each.label}\n"
        for each in sorted(each for tier in export.tiers for each in tier.segments)
    )
