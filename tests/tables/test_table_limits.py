"""Small files that claim much are refused before anything is set aside for them."""

import struct
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import voxlens
from engine import limits
from engine.study.tables import read_table
from tests.tables.forms import plain, repacked, saved

OPEN_DOCUMENT = """<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x">
<office:body><office:spreadsheet><table:table table:name="data"><table:table-row>
<table:table-cell office:value-type="string"><text:p>ill</text:p></table:table-cell>
</table:table-row><table:table-row table:number-rows-repeated="{rows}">
<table:table-cell office:value-type="float" office:value="1"
 table:number-columns-repeated="{columns}"/>
</table:table-row><table:table-row table:number-rows-repeated="1048000">
<table:table-cell table:number-columns-repeated="1024"/></table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>""".replace(">\n", ">")


def text_of(*pieces):
    return lambda folder: saved(folder, "".join(text * count for text, count in pieces))


def book_with(folder, **cells):
    book = openpyxl.Workbook()
    for place, value in {"A1": "ill", "A2": 1, **cells}.items():
        book.active[place] = value
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def far_cell(folder):
    return book_with(folder, CL1000000=1)


def inflating_workbook(folder):
    path = book_with(folder)
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 2**31)
    path.write_bytes(content)
    return path


def one_long_text_in_every_cell(folder):
    rows = "".join(f'<row><c r="B{n}" t="s"><v>0</v></c></row>' for n in range(3, 20_000))
    changes = {
        "xl/sharedStrings.xml": lambda _: b"<sst><si><t>%s</t></si></sst>" % (b"x" * 30_000),
        "xl/worksheets/sheet1.xml": lambda _: f"<sheetData>{rows}</sheetData>".encode(),
    }
    return repacked(book_with(folder), changes)


def open_document(folder, rows=1_000_000, columns=90):
    with zipfile.ZipFile(folder / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", OPEN_DOCUMENT.format(rows=rows, columns=columns))
    return folder / "t.ods"


def spss_claiming(folder, cases=50_000_000, text="x"):
    path = folder / "t.zsav"
    pyreadstat.write_sav(pd.DataFrame({"ill": [text, text]}), path, compress=True)
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 80, cases)
    path.write_bytes(content)
    return path


def wide_spss(folder):
    return spss_claiming(folder, 1_000_000, "x" * 30_000)


def many_classes(folder):
    return plain([["ill", "site"], *([f"class {n // 2}", "a"] for n in range(102))], folder)


def many_groups(folder):
    return plain([["ill", "site"], *([n % 2, f"site {n // 2}"] for n in range(1002))], folder)


CASES = [
    (text_of(("ill\n", 1), ("1\n", limits.MOST_TABLE_ROWS)), "reaches row 2,000,001"),
    (text_of(("ill", 1), (",x", limits.MOST_TABLE_COLUMNS), ("\n1", 1)), "column 16,385"),
    (text_of(("ill", 1), (",x", 9999), ("\n1", 9999)), "50,000,000 cells"),
    (text_of(("ill\n", 1), ("x", limits.LONGEST_CELL + 1)), "row 2: A cell is longer"),
    (text_of(('ill\n"', 1), ("x", 10**6)), "row 2: A cell is longer"),
    (text_of(("ill,speaker\n1,", 1), ("x", 256)), "row 2.*255 characters"),
    (far_cell, "reaches row 1,000,000 and column 90"),
    (inflating_workbook, "Unpacked, the workbook is over"),
    (one_long_text_in_every_cell, "Unpacked, the workbook is over"),
    (open_document, "reaches row 1,000,001 and column 90"),
    (spss_claiming, "reaches row 50,000,000"),
    (wide_spss, r"the limit is 16,\d+ cases"),
    (many_classes, "limit is 50 classes"),
    (many_groups, "limit is 500"),
]


@pytest.mark.parametrize(("make", "message"), CASES)
def test_past_a_limit_a_table_is_refused(make, message, tmp_path):
    with pytest.raises(voxlens.VoxlensError, match=message):
        voxlens.audit(make(tmp_path), target="ill", confounds="site")


def test_empty_rows_to_the_end_of_the_sheet_count_for_nothing(tmp_path):
    padded = text_of(("ill,x\r\n1,2\r\n", 1), (",\r\n", limits.MOST_TABLE_ROWS))(tmp_path)
    assert read_table(padded, ["ill"]).cells == [["1", "2"]]
    assert read_table(open_document(tmp_path, 2, 1), ["ill"]).cells == [["1"], ["1"]]


def test_an_spss_file_need_not_count_its_cases(tmp_path):
    assert read_table(spss_claiming(tmp_path, -1), ["ill"]).cells == [["x"], ["x"]]
