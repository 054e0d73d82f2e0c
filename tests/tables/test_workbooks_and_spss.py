import datetime

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from engine.errors import VoxlensError
from engine.study.labels import read_labels
from engine.study.numbers import read_numbers
from engine.study.tables import read_table

NAMES = ["speaker", "x"]


def book_of(tmp_path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append([cell[0] if isinstance(cell, tuple) else cell for cell in row])
            for place, cell in enumerate(row, start=1):
                if isinstance(cell, tuple):
                    sheet.cell(sheet.max_row, place).number_format = cell[1]
    book.save(tmp_path / "t.xlsx")
    return read_table(tmp_path / "t.xlsx", NAMES)


def test_cells_read_as_they_are_shown_but_are_never_rounded(tmp_path):
    shown = {
        "007": (7, "000"),
        "P012": (12, '"P"000'),
        "S03": (3, "\\S00"),
        "008": (8, "000_ "),
        "P_09": (9, '[$-409][Red]"P_"00_)'),
        "7": (7, "0.00"),
        "0.12345": (0.12345, "0.00"),
        "7.25%": (0.0725, "0%"),
        "100%": (1, "0.0%"),
        "TRUE": True,
        "2024-03-01": datetime.date(2024, 3, 1),
        "#DIV/0!": "#DIV/0!",
    }
    table = book_of(tmp_path, data=[NAMES, *(["a", cell] for cell in shown.values())])
    assert table.texts("x") == list(shown)


def test_a_true_number_is_not_taken_for_thousands_beside_typed_commas(tmp_path):
    with pytest.raises(VoxlensError, match=r"row 3.*could be 1\.234 or 1234"):
        read_numbers(book_of(tmp_path, data=[NAMES, ["a", "0,5"], ["b", 1.234]]), "x")


def test_a_formula_with_no_result_is_not_taken_for_a_blank(tmp_path):
    table = book_of(tmp_path, data=[NAMES, ["a", 1], ["b", "=B2+1"]])
    assert table.texts("speaker") == ["a", "b"]
    with pytest.raises(VoxlensError, match=r"row 3.*saved without its result"):
        table.texts("x")


def test_sheets_that_fit_equally_are_not_chosen_between(tmp_path):
    sheets = {"old": [NAMES, ["a", 1]], "new": [NAMES, ["a", 2]], "blank form": [NAMES]}
    with pytest.raises(VoxlensError, match="The sheets 'old' and 'new' could each be the table"):
        book_of(tmp_path, **sheets)
    assert book_of(tmp_path, hidden=["old"], **sheets).texts("x") == ["2"]


@pytest.fixture
def spss_table(tmp_path):
    columns = {
        "speaker": [7, 12, 100],
        "group": [1, 0, 9],
        "scale": [1, 4, 7],
        "seen": [datetime.date(2024, 3, 1), None, None],
        "town": ["Köln", "NA", "-99"],
    }
    pyreadstat.write_sav(
        pd.DataFrame(columns),
        tmp_path / "t.sav",
        variable_format={"speaker": "N3"},
        variable_value_labels={
            "group": {0: "low", 1: "high", 9: "refused"},
            "scale": {1: "never", 7: "always"},
        },
        missing_ranges={"group": [{"lo": 8, "hi": 9}], "town": ["-99"]},
    )
    return read_table(tmp_path / "t.sav", NAMES)


def test_spss_reads_as_its_data_view_shows(spss_table):
    assert spss_table.rows == [1, 2, 3]
    assert spss_table.cells == [
        ["007", "high", "1", "2024-03-01", "Köln"],
        ["012", "low", "4", "", "NA"],
        ["100", "", "7", "", ""],
    ]


@pytest.mark.parametrize(
    ("asked", "positive"), [(None, "high"), ("0", "low"), ("low", "low"), ("1", "high")]
)
def test_the_codes_behind_value_labels_tell_the_positive_class(spss_table, asked, positive):
    assert read_labels(spss_table, "group", asked).target.classes[1] == positive
