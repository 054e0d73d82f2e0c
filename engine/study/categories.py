"""Categories as people type them: one value, several spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from engine.findings import Finding
from engine.study.numbers import is_missing
from engine.study.tables import Table
from engine.text import folded

YES, NO = "1", "0"
_ANSWERS = {"yes": YES, "y": YES, "true": YES, "no": NO, "n": NO, "false": NO}
_SEXES = {"f": "female", "woman": "female", "w": "female", "m": "male", "man": "male"}
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")


@dataclass(frozen=True)
class Categories:
    values: list[str | None]
    """One spelling for each category, and None where missing."""
    findings: tuple[Finding, ...]


def read_categories(table: Table, column: str) -> Categories:
    texts = table.texts(column)
    present = [text for text in set(texts) if not is_missing(text)]
    synonyms = {}
    if is_sex(column):
        synonyms = _SEXES
    elif all(answer(text) for text in present):
        synonyms = _ANSWERS
    return _merged(
        column,
        texts,
        lambda text: None if is_missing(text) else synonyms.get(_key(text), _key(text)),
    )


def read_identifiers(table: Table, column: str) -> Categories:
    """Ids stay text: 007 is not 7, and NA is someone. `P01` and `p01` are one person, though."""
    return _merged(column, table.texts(column), lambda text: folded(text) or None)


def is_sex(column: str) -> bool:
    return folded(column) in {"sex", "gender"}


def answer(text: str) -> str | None:
    """YES or NO for any spelling of them."""
    key = _ANSWERS.get(_key(text), _key(text))
    return key if key in {YES, NO} else None


def same_category(first: str, second: str) -> bool:
    return _key(first) == _key(second) or (answer(first) or 0) == answer(second)


def same_value(column: str, first: str, second: str) -> bool:
    """Whether two cells of a column differ in spelling alone."""
    keys = {_key(text.replace(",", ".")) for text in (first, second)}
    return (
        same_category(first, second)
        or len({_SEXES.get(k, k) if is_sex(column) else k for k in keys}) == 1
    )


def first_conflict(
    owners: Sequence[Hashable], values: Sequence[object | None]
) -> tuple[int, int] | None:
    """The first two rows that give one owner different values. None conflicts with nothing."""
    first_row: dict[Hashable, int] = {}
    for index, (owner, value) in enumerate(zip(owners, values, strict=True)):
        if value is not None and values[earlier := first_row.setdefault(owner, index)] != value:
            return earlier, index
    return None


def _key(text: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else folded(text).removesuffix(".")


def _merged(column: str, texts: list[str], key_of: Callable[[str], str | None]) -> Categories:
    counts = Counter(texts)
    spellings = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        if (key := key_of(text)) is not None:
            spellings[key].append(text)
    usual = {text: alike[0] for alike in spellings.values() for text in alike}
    merges = [" = ".join(map(repr, alike)) for alike in spellings.values() if len(alike) > 1]
    message = f"In {column}, these spellings were read as one value: {'; '.join(merges[:10])}."
    return Categories(
        [usual.get(text) for text in texts],
        (Finding("spellings_merged", message),) if merges else (),
    )
