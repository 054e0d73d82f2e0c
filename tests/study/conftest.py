import pytest

from engine.study.tables import read_table


@pytest.fixture
def table_of(tmp_path):
    def read(text, expected=(), encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "t.csv", expected)

    return read


@pytest.fixture
def column_of(table_of):
    def read(name, values, delimiter="\t"):
        rows = [f"{number}{delimiter}{value}" for number, value in enumerate(values)]
        return table_of("\n".join([f"n{delimiter}{name}", *rows]), [name])

    return read
