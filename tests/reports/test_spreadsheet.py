import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.reports.spreadsheet import csv_text, write_csv


def read_back(frame):
    return list(csv.reader(io.StringIO(csv_text(frame), newline="")))


@pytest.mark.parametrize("dtype", [object, "str", "category"])
@pytest.mark.parametrize("text", ["=A1", "+1", "-1+2", "-", "@SUM(A1)", "\t=1", "\r=1", "-1\n"])
def test_formulas_become_text_in_cells_and_headers(text, dtype):
    assert read_back(pd.DataFrame({text: [text]}, dtype=dtype)) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("value", [-3, -0.25, "-3", "-0.25", "-.5", "-1e-05", "a=b"])
def test_negative_numbers_and_plain_text_are_untouched(value):
    assert read_back(pd.DataFrame({"x": [value]}))[1] == [str(value)]


def test_missing_is_blank_and_whole_numbers_stay_whole():
    frame = pd.DataFrame(
        {"a": [np.nan, 1.5], "b": [None, "x"], "c": pd.array([None, 2], dtype="Int64")}
    )
    assert csv_text(frame) == "a,b,c\n,,\n1.5,x,2\n"


@given(st.text('ab=",\r\n'))
def test_no_text_breaks_out_of_its_cell(text):
    assert read_back(pd.DataFrame({"a": ["x" + text], "b": [1]}))[1:] == [["x" + text, "1"]]


def test_the_file_is_plain_utf8_and_the_frame_is_unchanged(tmp_path):
    frame = pd.DataFrame({"=town": ["Łódź", "=1"]}, index=[7, 7])
    before = frame.copy()
    write_csv(frame, tmp_path / "towns.csv")
    assert (tmp_path / "towns.csv").read_bytes() == "'=town\nŁódź\n'=1\n".encode()
    pd.testing.assert_frame_equal(frame, before)


def test_importing_the_writers_loads_no_plotting_or_typesetting():
    code = (
        "import sys, engine.reports.spreadsheet, engine.reports.writing;"
        "print(sys.modules.keys() & {'matplotlib', 'jinja2', 'reportlab'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
