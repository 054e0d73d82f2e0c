"""CSV with a row for each segment: tier, start, end and label, in seconds."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from engine import limits
from engine.annotations.tiers import Segment
from engine.exchange import excess
from engine.exchange.export import Export
from engine.exchange.source import Source
from engine.exchange.wording import quoted, seconds
from engine.phrases import listed
from engine.reports.spreadsheet import csv_text
from engine.study.numbers import read_numbers
from engine.study.sheets.body import FORMULA_GUARD
from engine.study.tables import read_table
from engine.text import column_key, folded

_COLUMNS = ["tier", "start", "end", "label"]
_DEFAULT_TIER = "labels"
_PLAIN_TIME = re.compile(r"-?\d+(\.\d+)?", re.ASCII)

_Row = tuple[int, str, float, float, str]
"""Its number, then its cells."""


def read(source: Source) -> None:
    rows = _rows_as_exported(source)
    tiers: dict[str, list[Segment]] = defaultdict(list)
    for number, tier, start, end, label in _rows_as_typed(source) if rows is None else rows:
        times = source.checked_time(start, number), source.checked_time(end, number)
        tiers[tier].append(source.segment(*times, label, number))
    spellings = Counter(map(folded, tiers))
    if twins := [quoted(name) for name in tiers if spellings[folded(name)] > 1]:
        source.notes.append(f"These are kept apart, but may be meant as one tier: {listed(twins)}.")
    for name, segments in tiers.items():
        source.add_tier(name, segments)


def _rows_as_exported(source: Source) -> list[_Row] | None:
    """Cell for cell, if the file has exactly the form that we write.

    `read_table` tidies what people type: it would trim labels, and drop a tier called "total".
    """
    reader = csv.reader(io.StringIO(source.text, newline=""), strict=True)
    rows: list[_Row] = []
    try:
        if next(reader, None) != _COLUMNS:
            return None
        for cells in filter(any, reader):
            if len(cells) != len(_COLUMNS) or not all(map(_PLAIN_TIME.fullmatch, cells[1:3])):
                return None
            if len(rows) == limits.MOST_SEGMENTS:
                raise source.fault(reader.line_num, excess.TOO_MANY_SEGMENTS)
            tier, label = FORMULA_GUARD.sub("", cells[0]), FORMULA_GUARD.sub("", cells[3])
            rows.append((reader.line_num, tier, float(cells[1]), float(cells[2]), label))
    except csv.Error:
        return None
    if _ends_in_total(rows):
        source.notes.append(f"Line {rows.pop()[0]} is a total, and is left out.")
    return rows


def _ends_in_total(rows: list[_Row]) -> bool:
    if len(rows) < 3:
        return False
    _, tier, _, end, label = rows[-1]
    is_sum = math.isclose(end, sum(row[3] for row in rows[:-1]), abs_tol=0.01)
    return is_sum and not label and "total" in tier.lower() and tier != rows[-2][1]


def _rows_as_typed(source: Source) -> Iterator[_Row]:
    table = read_table(source.path, _COLUMNS)
    source.notes += [finding.message for finding in table.findings]
    table.require("start", "end", "label")
    tiers = table.texts("tier") if table.has("tier") else [_DEFAULT_TIER] * len(table)
    starts, ends = (read_numbers(table, column).tolist() for column in ("start", "end"))
    if others := [name for name in table.names if name and column_key(name) not in _COLUMNS]:
        source.notes.append(f"These columns are not kept: {listed(map(quoted, others))}.")
    for index, label in enumerate(table.texts("label")):
        for column, times in (("start", starts), ("end", ends)):
            if math.isnan(times[index]):
                raise table.fault(
                    index, column, "The time is missing. Fill it in; a point ends where it starts."
                )
        yield table.rows[index], tiers[index], starts[index], ends[index], label


def write(export: Export) -> str:
    export.drop_empty_tiers()
    export.name_tiers_apart()
    rows = [
        (tier.name, seconds(each.start), seconds(each.end), each.label)
        for tier in export.tiers
        for each in tier.segments
    ]
    return csv_text(pd.DataFrame(rows, columns=_COLUMNS, dtype=object))
