"""How numbers are read from the user, and numbers and errors put to them."""

import math

from engine.errors import VoxlensError

NO_VALUE = "–"
RAISED_FROM = 0.5


def clock(seconds: float, decimals: int = 0) -> str:
    """1:05, 1:05.2 or 1:01:05."""
    minutes, rest = divmod(round(max(seconds, 0), decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def number_in(text: str) -> float:
    """NaN where it is none. A decimal comma is understood."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return math.nan
    # Python reads 1_2 as twelve, but here it is an id.
    return value if math.isfinite(value) and "_" not in text else math.nan


def score_text(value: float | None) -> str:
    return NO_VALUE if value is None or math.isnan(value) else f"{value:.2f}"


def score_words(score: float) -> str:
    return "Raised" if score >= RAISED_FROM else "Not raised"


def explain(error: BaseException) -> str:
    if isinstance(error, VoxlensError):
        return str(error)
    return (
        f"Something went wrong inside Voxlens ({type(error).__name__}: {error}). "
        "If it happens again, send the details to whoever looks after Voxlens in your lab."
    )
