"""What is said of tiers that pass a limit. The same limits bind reading and writing."""

from collections.abc import Sequence

from engine.annotations.tiers import SECOND, Tier
from engine.limits import (
    LARGEST_ANNOTATION_FILE,
    LONGEST_LABEL,
    MOST_ANNOTATED_HOURS,
    MOST_SEGMENTS,
    MOST_TIERS,
)

LATEST_TIME = MOST_ANNOTATED_HOURS * 3600 * SECOND
"""Up to here a float of seconds still tells nanoseconds apart, and ELAN's 32 bits suffice."""

TOO_LARGE = f"The file is over {LARGEST_ANNOTATION_FILE // 10**6} MB. Split it."
TOO_MANY_TIERS = f"There are over {MOST_TIERS:,} tiers. Split them among several files."
TOO_MANY_SEGMENTS = f"There are over {MOST_SEGMENTS:,} segments. Split them among several files."
TOO_LONG = f"A label or name has over {LONGEST_LABEL:,} characters. Shorten it."
TOO_LATE = (
    f"A time lies over {MOST_ANNOTATED_HOURS:,} hours from the start. Check its value and its unit."
)


def in_tiers(tiers: Sequence[Tier]) -> str:
    """The limit that the tiers pass, with its remedy; empty if they pass none."""
    if len(tiers) > MOST_TIERS:
        return TOO_MANY_TIERS
    if sum(len(tier.segments) for tier in tiers) > MOST_SEGMENTS:
        return TOO_MANY_SEGMENTS
    for tier in tiers:
        if max(map(len, [tier.name, *(each.label for each in tier.segments)])) > LONGEST_LABEL:
            return TOO_LONG
        if any(max(-each.start, each.end) > LATEST_TIME for each in tier.segments):
            return TOO_LATE
    return ""
