"""Reading the columns that mean the same in every table: speaker, times, channel and baseline."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.study.categories import NO, YES, Categories, answer, first_conflict, read_identifiers
from engine.study.channel_column import CHANNEL, channel_named
from engine.study.numbers import is_missing, read_numbers
from engine.study.tables import Table
from engine.text import folded

_ALL_CHANNELS = frozenset({"all", "both", "mix", "mixed", "mono", "stereo"})


def stretches_in(
    table: Table, start_column: str | None, end_column: str | None
) -> list[tuple[float | None, float | None]]:
    times = list(zip(_seconds(table, start_column), _seconds(table, end_column), strict=True))
    for index, (start, end) in enumerate(times):
        if (start or 0) < 0 or (end is not None and end <= (start or 0)):
            raise table.fault(
                index,
                end_column or start_column or "",
                "Times are seconds from 0, with the end after the start.",
            )
    return times


def channels_in(table: Table, file_column: str) -> list[int | None]:
    """Labs also call a microphone or a phone line a channel, and such a column chooses none."""
    texts = table.coded_texts(CHANNEL) if table.has(CHANNEL) else [""] * len(table)
    keys = {text: folded(text).removesuffix(".0") for text in dict.fromkeys(texts)}
    channels = {text: channel_named(key) for text, key in keys.items()}
    others = [
        text
        for text, key in keys.items()
        if not (channels[text] or is_missing(key) or key in _ALL_CHANNELS)
    ]
    if others and (any(channels.values()) or first_conflict(table.texts(file_column), texts)):
        raise table.fault(
            texts.index(others[0]),
            CHANNEL,
            f"{others[0]!r} is not a channel of the file. Count them from 1, write left or right, "
            "or rename the column if it means something else.",
        )
    return [channels[text] for text in texts]


def read_speaker_ids(table: Table, column: str) -> Categories:
    ids = read_identifiers(table, column)
    if None in ids.values:
        raise table.fault(
            ids.values.index(None), column, "The speaker is blank. Give each person one id."
        )
    return ids


def baseline_rows(table: Table, column: str = "baseline") -> NDArray[np.bool_]:
    texts = table.texts(column) if table.has(column) else [""] * len(table)
    if any(texts) and set(table.codes_of(column).values()) <= {NO, YES}:
        texts = table.coded_texts(column)
    marked = set()
    for text in dict.fromkeys(texts):
        if not is_missing(text) and answer(text) is None:
            raise table.fault(
                texts.index(text),
                column,
                f"{text!r} is neither 1 nor 0. Mark calm reference recordings with 1, or rename "
                "the column if it means something else.",
            )
        if answer(text) == YES:
            marked.add(text)
    return np.array([text in marked for text in texts], dtype=np.bool_)


def _seconds(table: Table, column: str | None) -> list[float | None]:
    if column is None:
        return [None] * len(table)
    return [None if math.isnan(time) else time for time in read_numbers(table, column).tolist()]
