"""SPSS data files, plain or compressed."""

import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyreadstat

from engine.errors import VoxlensError
from engine.limits import LARGEST_TEXT_FILE, MOST_TABLE_ROWS, MOST_WORKBOOK_CELLS
from engine.study.sheets.sheet import Sheet, check_extent, number_text

_DAMAGE = (
    pyreadstat.ReadstatError, pyreadstat.PyreadstatError,
    LookupError, OverflowError, TypeError, ValueError,
)  # fmt: skip
_LEADING_ZEROS = re.compile(r"N(\d{1,2})(?:\.0)?")


def read_spss(content: bytes, path: Path) -> Sheet:
    """User-missing values are blank, and rows have the numbers of SPSS's cases."""
    try:
        data, about = _load(content, path)
    except _DAMAGE as error:
        raise VoxlensError(
            f"{path}: This SPSS file cannot be read ({error}). Save it again, with no password, "
            "or export it as CSV."
        ) from error
    columns, codes = [], {}
    for place, (name, values) in enumerate(data.items()):
        zeros = _LEADING_ZEROS.fullmatch(about.original_variable_types.get(name) or "")
        texts = {value: _text(value, int(zeros[1]) if zeros else 0) for value in set(values)}
        if labels := _labels(values, about.variable_value_labels.get(name, {})):
            codes[place] = {label: texts[value] for value, label in labels.items()}
        texts |= labels
        columns.append([name or "", *map(texts.__getitem__, values)])
    return Sheet(list(map(list, zip(*columns, strict=False))), first_row=0, codes=codes)


def _load(content: bytes, path: Path) -> tuple[Any, Any]:
    """The header says how much there is to unpack, except that it may not count the rows."""
    _, about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, output_format="dict")
    width, row_bytes = len(about.column_names), sum(about.variable_storage_width.values())
    most_rows = min(
        MOST_TABLE_ROWS,
        MOST_WORKBOOK_CELLS // max(1, width),
        LARGEST_TEXT_FILE // max(1, row_bytes),
    )
    rows = about.number_rows or 0
    check_extent(path, rows, width, MOST_WORKBOOK_CELLS)
    if rows <= most_rows:
        data, about = pyreadstat.read_sav(
            io.BytesIO(content), row_limit=most_rows + 1, output_format="dict"
        )
        if (about.number_rows or 0) <= most_rows:
            return data, about
    raise VoxlensError(
        f"{path}: With these variables, the limit is {most_rows:,} cases. Save only the variables "
        "that you need, or make the text ones narrower."
    )


def _labels(values: Sequence[object], given: Mapping[object, str]) -> dict[object, str]:
    """Only where they name every value apart. A scale may have just its ends named."""
    labels = {value: given.get(value, "").strip() for value in set(values) - {None, ""}}
    return labels if len({*labels.values(), ""}) > len(labels) else {}


def _text(value: object, digits: int) -> str:
    if isinstance(value, float):
        return number_text(value).zfill(digits)
    return "" if value is None else str(value)
