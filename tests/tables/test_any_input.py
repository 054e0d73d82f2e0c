"""What is written reads back, and what is damaged gives a result or a clear error."""

import random
import re
import unicodedata
from functools import partial

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import voxlens
from engine.protocols.loading import load_protocol
from engine.reports.spreadsheet import write_csv
from engine.study.cohort import read_cohort
from engine.study.confound_columns import parse_specs, read_confounds
from engine.study.numbers import read_numbers
from engine.study.recordings import Columns, recordings_in
from engine.study.tables import read_table
from resources import RESOURCES
from tests.tables import forms

ROWS = [
    ["file", "speaker", "sex", "age", "ill", "end"],
    *([f"é{n}.wav", f"00{n}", "female", f"3{n}", str(n % 2), "1.5"] for n in range(4)),
]
PIECES = [
    *b'",;\t\r\n\0\'=.-/\\[]{}<>&%9A\xff', b"", b"NA", b"999", b"1e999", b"1,234", b"true", b'""',
    b"[]", b"{}", b"-1", b"0", b"nan", b"99999999999", b"Total", b"..", b"\xff\xff\xff\x7f",
]  # fmt: skip
CELLS = st.text(st.sampled_from("=+-@\"',;\t|\n 07aé€"), max_size=6).map(str.strip)


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        piece = chance.choice(PIECES)
        piece = bytes([piece]) if isinstance(piece, int) else piece
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 1, len(piece), len(piece)])
        # Most damage at random only breaks the syntax. A whole value replaced reaches further.
        if chance.random() < 0.5 and (values := [*re.finditer(rb'"[^"]*"|[\d.]+', content)]):
            start, end = chance.choice(values).span()
        content = content[:start] + piece + content[end:]
    return content


def read_as_cohort(path):
    table = read_table(path, ROWS[0])
    read_confounds(read_cohort(table, Columns(), "ill", None), parse_specs(["sex", "age"]))
    recordings_in(table, Columns())
    voxlens.preview_study_import(path.with_name("study"), [path])


def copy_of(name):
    return lambda _, folder: forms.saved(folder, (RESOURCES / name).read_text("utf-8"))


@pytest.mark.parametrize(
    ("form", "part", "read"),
    [
        (forms.typed_by_hand, None, read_as_cohort),
        (forms.excel_unicode_text, None, read_as_cohort),
        (forms.workbook, None, read_as_cohort),
        (forms.workbook, "xl/worksheets/sheet2.xml", read_as_cohort),
        (forms.workbook, "xl/styles.xml", read_as_cohort),
        (forms.compressed_spss, None, read_as_cohort),
        (copy_of("recipes/starter.toml"), None, voxlens.expand_recipes),
        (copy_of("protocols/short.toml"), None, load_protocol),
    ],
)
def test_damage_gives_a_result_or_a_clear_error(form, part, read, tmp_path):
    path, refusals = form(ROWS, tmp_path), []
    whole = path.read_bytes()
    read(path)
    for seed in range(4 if path.suffix == ".zsav" else 40):
        damage = partial(damaged, chance=random.Random(seed))
        path.write_bytes(whole if part else damage(whole))
        try:
            read(forms.repacked(path, {part: damage}) if part else path)
        except voxlens.VoxlensError as error:
            refusals.append(str(error))
    assert refusals
    assert all(str(path) in refusal for refusal in refusals)


def test_an_spss_file_that_crashes_its_library_is_refused(tmp_path):
    path = forms.spss(ROWS, tmp_path)
    content = bytearray(path.read_bytes())
    content[212] = 48  # The width of the second variable, which is 3.
    path.write_bytes(content)
    with pytest.raises(voxlens.VoxlensError, match="SPSS file cannot be read"):
        read_table(path, ROWS[0])


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["NFC", "NFD"]),
)
def test_any_cells_read_back(tmp_path_factory, cells, delimiter, encoding, form):
    rows = [
        [str(number), f"a{first}", f"b{second}"] for number, (first, second) in enumerate(cells)
    ]
    text = forms.as_text([["n", "x", "y"], *rows], delimiter, "\r\n")
    text = unicodedata.normalize("NFC" if encoding == "cp1252" else form, text)
    path = forms.saved(tmp_path_factory.getbasetemp(), text, encoding)
    assert read_table(path, ["n", "x", "y"]).cells == rows


def test_our_own_export_reads_back_unchanged(tmp_path):
    texts = ["=1+1", "'=1+1", "-3", "-x", "007", "7", "NA", "@a", "<b>", 'a,"b"\nc']
    numbers = [-1.234, 1.234, -1e-7, 1200.0, 0.1, 2, 3, 4, 5, 6]
    write_csv(pd.DataFrame({"speaker": texts, "=x": numbers}), tmp_path / "t.csv")
    table = read_table(tmp_path / "t.csv", ["speaker"])
    assert (table.texts("speaker"), read_numbers(table, "=x").tolist()) == (texts, numbers)
