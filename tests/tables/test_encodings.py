import pytest

from engine.errors import VoxlensError
from engine.study.tables import read_table
from engine.text import read_text


def table_with(folder, cell):
    path = folder / "people.csv"
    path.write_bytes(b"speaker,site\r\nAnn,Leeds\r\n" + cell + b",Bern\r\n")
    return path


@pytest.mark.parametrize(
    "cell",
    [name.encode("mac_roman") for name in ("José", "Müller", "François", "männlich", "didn’t")]
    + [name.encode("cp850") for name in ("José", "Müller", "männlich")]
    + ["Müller and ".encode() + "Zoë".encode("cp1252")],
)
def test_text_that_would_be_misread_is_refused_with_its_line(tmp_path, cell):
    with pytest.raises(VoxlensError, match=r"people\.csv, line 3: .* as UTF-8"):
        read_table(table_with(tmp_path, cell), ["speaker"])


@pytest.mark.parametrize(
    "name",
    ["José", "JOÃO", "Šimon Žižek", "cœur", "didn’t", "„ja“", "20–30", "a—b", "McÉlroy", "died†"],
)
def test_windows_text_is_read(tmp_path, name):
    table = read_table(table_with(tmp_path, name.encode("cp1252")), ["speaker"])
    assert table.texts("speaker") == ["Ann", name]


def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?><a>Łódź</a>'
    (tmp_path / "a.eaf").write_bytes(text.encode("iso-8859-2"))
    assert read_text(tmp_path / "a.eaf") == text
