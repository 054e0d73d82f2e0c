import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import VoxlensError
from engine.reports.spreadsheet import write_csv
from engine.study.tables import read_table

CLEAN = "speaker,age,town\n007,31,Köln\nNA,45,Århus\n"
EXPECTED = [["007", "NA"], ["31", "45"], ["Köln", "Århus"]]
NAMES = ["speaker", "age", "town"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n\n,,,,\n"),
        CLEAN + "Total,76,\nMean:,38,\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Our study, wave 2, final, really\n\n" + CLEAN,
        '"Our" study\n' + CLEAN,
        CLEAN.replace("speaker,age", " Speaker ,AGE"),
        CLEAN.replace("NA,", "speaker,age,town\nNA,"),
        CLEAN.replace("007", '"007" '),
        CLEAN.replace("007", "\xa0007\xa0"),
        CLEAN + "\nExported yesterday\n1 = yes\n",
        CLEAN + "Note: we asked for age, town, sex, and more\n* self-reported\n",
        CLEAN + "Ages are as people gave them.\n",
        "speaker,age,town,,\n007,31,Köln,,1 = yes\nNA,45,Århus\n,,,,0 = no\n",
        "speaker,age,town,Age\n007,31,Köln,31\nNA,45,Århus,45\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(table_of, text, encoding):
    table = table_of(text, NAMES, encoding)
    assert [table.texts(name) for name in NAMES] == EXPECTED


def test_a_workbook_reads_the_same_from_the_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "go", "here", "first"])
    sheet = book.create_sheet()
    for row in [["Our study"], [], NAMES, ["007", 31, "Köln"], ["NA", 45.0, "Århus"]]:
        sheet.append(row)
    book.save(tmp_path / "t.XLSX")
    table = read_table(tmp_path / "t.XLSX", NAMES)
    assert [table.texts(name) for name in NAMES] == EXPECTED
    assert table.rows == [4, 5]


def test_a_cell_merged_down_several_rows_belongs_to_each(tmp_path):
    book = openpyxl.Workbook()
    for row in [["speaker", "age"], ["a", 31], ["b"], ["c"]]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", NAMES).texts("age") == ["31", "31", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("speaker,age\n", "no rows"),
        ("speaker,sex\n1,f", "no column called 'age'.*speaker, sex"),
        ("speaker,age,Age\n1,2,3", "Two columns are called 'age'"),
        ("speaker,age\n\n1,2\n3,4,5", "row 4: The row has more cells"),
        ('speaker,age\n1,"2\n3,4\n', "row 2.*quotation mark"),
        ('speaker,age\n1,"2\n3,"4\n5,6\n', "quotation mark"),
    ],
)
def test_a_fault_is_named(table_of, text, message):
    with pytest.raises(VoxlensError, match=message):
        table_of(text, NAMES).texts("age")


def test_notes_below_a_table_are_named_and_unfinished_rows_are_kept(table_of):
    table = table_of("file,speaker\na,1\n\nb\n\nmy last take of the day.wav\nTotal,1\nSource: us")
    assert table.texts("file") == ["a", "b", "my last take of the day.wav"]
    assert "row 7 (Total), row 8 (Source: us)" in table.findings[0].message


@given(
    st.lists(
        st.text(st.sampled_from("=+-@\"',;\t|\n a1é"), min_size=1).filter(lambda t: t == t.strip()),
        min_size=1,
    )
)
def test_our_own_exports_read_back_unchanged(tmp_path_factory, labels):
    path = tmp_path_factory.getbasetemp() / "export.csv"
    write_csv(pd.DataFrame({"n": range(len(labels)), "label": labels}), path)
    assert read_table(path, ["n", "label"]).texts("label") == labels


@given(st.binary(max_size=200), st.sampled_from([".csv", ".xlsx"]))
def test_any_bytes_give_a_table_or_a_clear_error(tmp_path_factory, content, suffix):
    path = tmp_path_factory.getbasetemp() / f"fuzz{suffix}"
    path.write_bytes(content)
    try:
        outcome = str(read_table(path, NAMES).path)
    except VoxlensError as error:
        outcome = str(error)
    assert outcome.startswith(str(path))
