"""One cohort, saved in the ways that people save it. Each form takes rows of text and a folder."""

import csv
import io
import unicodedata
import zipfile
from itertools import cycle

import openpyxl
import pandas as pd
import pyreadstat

NUMERIC = {"age", "score", "start", "end", "size", "prevalence"}


def as_text(rows, delimiter=",", ending="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, **options).writerows(rows)
    return text.getvalue()


def saved(folder, text, encoding="utf-8", name="cohort.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def changed(rows, columns, change):
    header, *body = rows
    return [header] + [
        [change(cell) if name in columns else cell for name, cell in zip(header, row, strict=True)]
        for row in body
    ]


def spelt(rows, column, spellings):
    turns = {value: cycle(ways) for value, ways in spellings.items()}
    return changed(rows, {column}, lambda cell: next(turns[cell]) if cell in turns else cell)


def decimal_commas(rows):
    return changed(rows, NUMERIC, lambda cell: cell.replace(".", ","))


def plain(rows, folder):
    return saved(folder, as_text(rows))


def continental(rows, folder):
    text = as_text(decimal_commas(rows), ";", "\r\n")
    return saved(folder, unicodedata.normalize("NFC", text), "cp1252")


def declared_separator(rows, folder):
    return saved(folder, "sep=;\r\n" + as_text(rows, ";", "\r\n"), "utf-8-sig")


def excel_unicode_text(rows, folder):
    return saved(folder, as_text(decimal_commas(rows), "\t", "\r\n"), "utf-16", "cohort.txt")


def quoted_on_a_mac(rows, folder):
    text = as_text(decimal_commas(rows), ",", "\r", quoting=csv.QUOTE_ALL)
    return saved(folder, unicodedata.normalize("NFD", text), name="cohort.CSV")


def typed_by_hand(rows, folder):
    header, *body = rows
    body = [[f" {cell}\xa0" if cell else cell for cell in row] for row in body]
    titles = [["Voice study, wave 2"], ["Exported", "3 May"], []]
    notes = [[], ["Note: ages are self-reported, in years"], ["1 = yes"], [""] * 20]
    lines = [*titles, [f"{name.upper()} " for name in header], [], *body[:2], [], *body[2:], *notes]
    return saved(folder, as_text(lines))


def text_called_xls(rows, folder):
    return saved(folder, as_text(rows, "\t"), name="cohort.xls")


def workbook(rows, folder):
    """With a notes sheet first, a merged title, ids as formatted numbers and true numbers."""
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    sheet["B1"] = "Voice study"
    sheet.merge_cells("B1:E2")
    for number, row in enumerate(rows, start=4):
        for place, (name, text) in enumerate(zip(rows[0], row, strict=True), start=2):
            cell = sheet.cell(number, place, text or None)
            if text[:1].isdigit() and name in NUMERIC:
                cell.value = float(text)
            elif text.startswith("00"):
                cell.value, cell.number_format = int(text), "000"
    book.save(folder / "cohort.xlsx")
    return folder / "cohort.xlsx"


def spss(rows, folder, name="cohort.sav"):
    """With sex as labelled codes, and unknown ages as a user-missing 999."""
    frame = pd.DataFrame(rows[1:], columns=rows[0]).replace({"age": {"": "999"}})
    for column in NUMERIC & set(frame):
        frame[column] = pd.to_numeric(frame[column])
    frame["sex"] = frame["sex"].map({"female": 2, "male": 1})
    pyreadstat.write_sav(
        frame,
        folder / name,
        compress=name.endswith(".zsav"),
        variable_value_labels={"sex": {1: "male", 2: "female"}},
        missing_ranges={"age": [999]} if "age" in frame else None,
    )
    return folder / name


def compressed_spss(rows, folder):
    return spss(rows, folder, "cohort.zsav")


FORMS = [
    continental,
    declared_separator,
    excel_unicode_text,
    quoted_on_a_mac,
    typed_by_hand,
    text_called_xls,
    workbook,
    spss,
    compressed_spss,
]


def repacked(path, changes):
    """A workbook with some of its parts rewritten, each by a function of its bytes."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in parts | changes:
            archive.writestr(name, changes.get(name, bytes)(parts.get(name, b"")))
    return path
