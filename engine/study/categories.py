"""Categories as people type them: one value, several spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from engine.findings import Finding
from engine.limits import LONGEST_ID
from engine.phrases import listed
from engine.study.column_names import is_sex
from engine.study.numbers import is_missing
from engine.study.tables import Table
from engine.text import folded

YES, NO = "1", "0"
_ANSWERS = {"yes": YES, "y": YES, "true": YES, "no": NO, "n": NO, "false": NO}
_SEXES = {
    **dict.fromkeys(("female", "f", "females", "woman", "women", "w"), "female"),
    **dict.fromkeys(("male", "m", "males", "man", "men"), "male"),
}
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
    if is_sex(column) or all(_key(text) in _SEXES for text in present):
        synonyms = _SEXES
    elif all(answer(text) for text in present):
        synonyms = _ANSWERS
    return _merged(
        column,
        texts,
        lambda text: None if is_missing(text) else synonyms.get(_key(text), _key(text)),
        _proper_spellings,
    )


def read_identifiers(table: Table, column: str) -> Categories:
    """Ids stay text: 007 is not 7, and NA is someone. `P01` and `p01` are one person, though."""
    texts = table.texts(column)
    if len(longest := max(texts, key=len, default="")) > LONGEST_ID:
        message = f"An id may have {LONGEST_ID} characters at most. Shorten it."
        raise table.fault(texts.index(longest), column, message)
    return _merged(
        column,
        texts,
        lambda text: folded(text) or None,
        lambda groups, _: [own[0] for own in groups],
    )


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


def _proper_spellings(groups: list[list[str]], counts: Counter[str]) -> list[str]:
    """In one letter case, where each was also typed so: not `Female` beside `male`."""
    chosen = [own[0] if len(own) == 1 else _proper_spelling(own, counts) for own in groups]
    for recase in () if len({text.islower() for text in chosen}) < 2 else (str.lower, str.title):
        if all(recase(text) in own for text, own in zip(chosen, groups, strict=True)):
            return list(map(recase, chosen))
    return chosen


def _proper_spelling(alike: list[str], counts: Counter[str]) -> str:
    """Of spellings from the commonest down: `female`, not `F`, whichever was typed more often."""
    words = [text for text in alike if len(text) > 1 and not text.endswith(".")] or alike
    if 2 * counts[words[0]] > sum(counts[text] for text in words):
        return words[0]
    return min(words, key=lambda text: (not text.islower(), text.isupper()))


def _merged(
    column: str,
    texts: list[str],
    key_of: Callable[[str], str | None],
    choose: Callable[[list[list[str]], Counter[str]], list[str]],
) -> Categories:
    counts = Counter(texts)
    spellings = defaultdict(list)
    for text in counts:
        if (key := key_of(text)) is not None:
            spellings[key].append(text)
    groups = [sorted(own, key=lambda text: (-counts[text], text)) for own in spellings.values()]
    usual, merges = dict[str, str](), []
    for alike, chosen in zip(groups, choose(groups, counts), strict=True):
        if len(alike) > 1:
            merges.append(" = ".join(map(repr, dict.fromkeys([chosen, *alike]))))
        usual |= dict.fromkeys(alike, chosen)
    message = (
        f"In {column}, these spellings were read as one value: {listed(sorted(merges), 10, '; ')}."
    )
    return Categories(
        list(map(usual.get, texts)), (Finding("spellings_merged", message),) if merges else ()
    )
