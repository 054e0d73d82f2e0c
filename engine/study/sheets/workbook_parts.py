"""What is inside a zipped workbook, measured before it is loaded.

The library that loads it sets aside memory for every cell up to the farthest one, and ends the
whole process where there is not enough.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from engine.errors import VoxlensError
from engine.limits import LARGEST_TEXT_FILE, LARGEST_UNPACKED_WORKBOOK, MOST_WORKBOOK_CELLS
from engine.study.sheets.cell_formats import column_place
from engine.study.sheets.sheet import check_extent

_FILLED_COLUMN = re.compile(rb' r="([A-Z]{1,7})\d+"[^/<>]*>(?!</)')
_FILLED_ROW = re.compile(rb' r="[A-Z]+(\d{1,12})"[^/<>]*>(?!</)')
_SHARED_TEXT = re.compile(rb' t="s"[^<>]*><(?:\w+:)?v>(\d{1,12})<')
_OPEN_DOCUMENT_PART = re.compile(rb"<table:(?:covered-)?table(-row|-cell)?(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb'-repeated="(\d{1,12})"')


@dataclass(frozen=True)
class Parts:
    sheets: Mapping[str, bytes] = field(default_factory=dict)
    """The XML of an Excel workbook's sheets, by name."""
    styles: bytes = b""
    open_document: bool = False


def unpacked(content: bytes, path: Path) -> Parts:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {
            each.filename.replace("\\", "/").lower(): each
            for each in archive.infolist()
            if each.filename.lower().endswith((".xml", ".rels"))
        }
        if sum(each.file_size for each in members.values()) > LARGEST_UNPACKED_WORKBOOK:
            raise _too_large(path, LARGEST_UNPACKED_WORKBOOK)
        files = {name: archive.read(member) for name, member in members.items()}
    if "content.xml" in files:
        _check_open_document(files["content.xml"], path)
        return Parts(open_document=True)
    if "xl/workbook.xml" not in files:
        raise VoxlensError(f"{path}: This is an archive, not a table. Save it as XLSX or CSV.")
    sheets = {name: files.get(file, b"") for name, file in _sheet_files(files).items()}
    _check_excel(list(sheets.values()), files.get("xl/sharedstrings.xml", b""), path)
    return Parts(sheets, files.get("xl/styles.xml", b""))


def _sheet_files(files: Mapping[str, bytes]) -> dict[str, str]:
    links = ElementTree.fromstring(files["xl/_rels/workbook.xml.rels"])
    targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
    return {
        sheet.get("name", ""): posixpath.join("/xl", targets[value]).lstrip("/")
        for sheet in ElementTree.fromstring(files["xl/workbook.xml"]).iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id") and value in targets
    }


def _check_excel(sheets: list[bytes], shared: bytes, path: Path) -> None:
    # A text is stored once, however many cells show it.
    lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", shared)[1:]]
    longest, cells, characters = max(lengths, default=0), 0, 0
    for xml in sheets:
        rows = max(map(int, set(_FILLED_ROW.findall(xml))), default=0)
        columns = max(map(column_place, set(_FILLED_COLUMN.findall(xml))), default=-1) + 1
        check_extent(path, rows, columns, MOST_WORKBOOK_CELLS - cells)
        cells += rows * columns
        if longest * cells > LARGEST_TEXT_FILE:
            places = map(int, _SHARED_TEXT.findall(xml))
            characters += sum(lengths[place] for place in places if place < len(lengths))
    if characters > LARGEST_TEXT_FILE:
        raise _too_large(path, LARGEST_TEXT_FILE)


def _check_open_document(xml: bytes, path: Path) -> None:
    """Its rows and cells each say how often they are repeated."""
    row = column = rows = columns = earlier_cells = 0
    for kind, attributes in map(re.Match.groups, _OPEN_DOCUMENT_PART.finditer(xml)):
        repeats = int(match[1]) if (match := _REPEATS.search(attributes)) else 1
        if not kind:
            earlier_cells += rows * columns
            row = rows = columns = 0
        elif kind == b"-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                rows, columns = row, max(columns, column)
                check_extent(path, rows, columns, MOST_WORKBOOK_CELLS - earlier_cells)


def _too_large(path: Path, limit: int) -> VoxlensError:
    return VoxlensError(
        f"{path}: Unpacked, the workbook is over {limit // 10**6} MB. Save the one sheet that you "
        "need as CSV, or split it."
    )
