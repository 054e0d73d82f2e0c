"""Choosing rows by words and by terms such as `sex=female age>50`, and putting them in order."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import cache

from desktop_app.pages.cohort.fields import Field, Record
from desktop_app.wording import number_in
from engine.errors import VoxlensError
from engine.study.categories import same_value
from engine.text import column_key, folded

COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
ALIASES = {"speaker": "participant", "file": "recording"}
_TERM = re.compile(r'("[^"]*"|[^\s"=!<>]+)\s*(!=|>=|<=|=|>|<)\s*("[^"]*"?|\S*)|("[^"]*"?|\S+)')
_DIGITS = re.compile(r"\d+")


def filtered(records: Sequence[Record], fields: Sequence[Field], query: str) -> list[Record]:
    """Those that satisfy every word and term."""
    kept = list(records)
    # Terms look at one column and words at all, so terms narrow the rows first.
    for name, sign, value, word in sorted(_TERM.findall(query), key=lambda term: bool(term[3])):
        if word:
            kept = _holding(kept, fields, folded(word.strip('"')))
        elif value:
            test = _test(_named(fields, name.strip('"')), sign, value.strip('"'))
            kept = list(filter(test, kept))
    return kept


def ordered(records: Sequence[Record], field: Field, descending: bool) -> list[Record]:
    """Numbers as numbers, P2 before P10, and blanks last either way."""
    if field.number:
        return sorted(records, key=field.number, reverse=descending)
    key = cache(sort_key)
    filled = filter(field.text, records)
    blank = [each for each in records if not field.text(each)]
    return sorted(filled, key=lambda each: key(field.text(each)), reverse=descending) + blank


def sort_key(text: str) -> tuple[float, str]:
    if not math.isnan(number := number_in(text)):
        return number, ""
    return math.inf, _DIGITS.sub(lambda digits: digits[0].zfill(20), text.casefold())


def _holding(records: list[Record], fields: Sequence[Field], word: str) -> list[Record]:
    found: set[int] = set()
    for field in fields:
        if field.icon or not field.number:
            texts = list(map(field.text, records))
            fitting = {text for text in set(texts) if word in folded(text)}
            found.update(place for place, text in enumerate(texts) if text in fitting)
    return [records[place] for place in sorted(found)]


def _named(fields: Sequence[Field], name: str) -> Field:
    keys = (column_key(name), ALIASES.get(column_key(name)))
    for field in sorted(fields, key=lambda each: each.column is None):
        if column_key(field.heading) in keys:
            return field
    raise VoxlensError(f"There is no column called “{name}”.")


def _test(field: Field, sign: str, value: str) -> Callable[[Record], bool]:
    if compare := COMPARISONS.get(sign):
        if math.isnan(limit := number_in(value)):
            raise VoxlensError(f"Put a number after {sign}.")
        read = cache(number_in)
        number = field.number or (lambda each: read(field.text(each)))
        return lambda each: compare(number(each), limit)
    wanted = folded(value).split("|")

    @cache
    def equal(text: str) -> bool:
        if field.column:
            return any(same_value(field.heading, text, each) for each in wanted)
        # A recording may have several faults.
        return any(part in wanted for part in (folded(text), *folded(text).split(", ")))

    return lambda each: equal(field.text(each)) == (sign == "=")
