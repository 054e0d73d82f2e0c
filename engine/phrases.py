"""Counts and lists as they stand in a sentence."""

import re
from collections.abc import Iterable, Sequence

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_words(items: Sequence[str], most: int = 8) -> str:
    """Such as "a, b and c", cut short when it is long."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listed(items: Iterable[str], most: int = 8, separator: str = ", ") -> str:
    """The first few different items, and how many more there are."""
    distinct = list(dict.fromkeys(items))
    more = len(distinct) - most
    return separator.join(distinct[:most]) + (f" and {more:,} more" if more > 0 else "")


def printable(text: str) -> str:
    """With a mark for each control character, which a terminal would obey and XML forbids."""
    return _CONTROLS.sub("\ufffd", text)
