"""CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from engine.files import PathLike, replacing, write_together

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_QUOTED_OR_ROW_END = re.compile(r'("[^"]*")|\r\n')


def csv_text(frame: pd.DataFrame) -> str:
    """The table without its index. Text that a spreadsheet would run gains an apostrophe."""
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            cells = [_defused(cell) for cell in frame.iloc[:, position]]
            safe.isetitem(position, pd.Series(cells, index=frame.index, dtype=object))
    safe.columns = [_defused(name) for name in frame.columns]
    # Older Pythons quote a carriage return only if rows end with one. Unquoted, it would start a
    # new row in the middle of a cell.
    text = safe.to_csv(index=False, lineterminator="\r\n")
    return _QUOTED_OR_ROW_END.sub(lambda match: match[1] or "\n", text)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """As UTF-8 without a byte-order mark."""
    return csv_text(frame).encode(errors="replace")


def write_csv(frame: pd.DataFrame, path: PathLike) -> None:
    """Whole or not at all."""
    with replacing(Path(path)) as draft:
        draft.write_bytes(csv_bytes(frame))


def write_csvs(frames: Mapping[Path, pd.DataFrame]) -> None:
    """Tables that belong together: all of them or none."""
    write_together({path: csv_bytes(frame) for path, frame in frames.items()})


def _defused(cell: object) -> object:
    is_formula = (
        isinstance(cell, str)
        # Also behind apostrophes of its own, so that reading it back removes only ours.
        and cell.lstrip("'").startswith(_FORMULA_STARTS)
        and not _NEGATIVE_NUMBER.fullmatch(cell)
    )
    return f"'{cell}" if is_formula else cell
