"""Times and labels as they appear in files and notes."""

from engine.annotations.tiers import SECOND

_LONGEST_QUOTE = 40


def seconds(time: int, decimals: int = 0) -> str:
    """Exact and without an exponent, padded to at least `decimals` places."""
    whole, rest = divmod(abs(time), SECOND)
    fraction = f"{rest:09d}".rstrip("0").ljust(decimals, "0")
    return f"{'-' if time < 0 else ''}{whole}{'.' if fraction else ''}{fraction}"


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")
