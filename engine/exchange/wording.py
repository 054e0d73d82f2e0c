"""Times, counts and names as they appear in files and notes."""

from collections.abc import Iterable

from engine.annotations.tiers import SECOND

_MOST_NAMED = 8
_LONGEST_QUOTE = 40


def seconds(time: int, decimals: int = 0) -> str:
    """Exact and without an exponent, padded to at least `decimals` places."""
    whole, rest = divmod(abs(time), SECOND)
    fraction = f"{rest:09d}".rstrip("0").ljust(decimals, "0")
    return f"{'-' if time < 0 else ''}{whole}{'.' if fraction else ''}{fraction}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")


def listed(items: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(items))
    more = len(distinct) - _MOST_NAMED
    return ", ".join(distinct[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
