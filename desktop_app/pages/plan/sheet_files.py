"""Reading and writing a plan. As in `tasks`, the engine is imported only when it is called."""

import tempfile
from pathlib import Path

from desktop_app.pages.plan.sheet import FIGURES, Sheet, figure_texts
from engine.errors import VoxlensError
from engine.progress import Progress


def read_sheet(path: Path, progress: Progress) -> Sheet:
    from engine.study.group_tables import read_plan
    from engine.study.tables import read_table

    # A plan saved here comes back as it was typed, even half finished.
    table = read_table(path, FIGURES)
    if table.names[1:][-len(FIGURES) :] == FIGURES and len({*table.names, ""}) > len(table.names):
        return Sheet(table.names, tuple(map(tuple, table.cells)))
    groups, _ = read_plan(path)
    if len(groups.columns) == len(FIGURES):
        groups.insert(0, "group", [str(number + 1) for number in range(len(groups))])
    rows = (
        (*names, *figure_texts(size, prevalence))
        for *names, size, prevalence in groups.fillna("").itertuples(index=False)
    )
    return Sheet((*groups.columns[: -len(FIGURES)], *FIGURES), tuple(rows))


def read_example(progress: Progress) -> Sheet:
    from engine.workflows.plan import EXAMPLE

    sheet = read_sheet(EXAMPLE, progress)
    return Sheet(sheet.columns, sheet.rows, illustrative=True)


def read_pasted(text: str, progress: Progress) -> Sheet:
    """A whole table with its header, read as a file of it would be."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pasted.tsv")
        path.write_bytes(text.encode(errors="replace"))
        try:
            return read_sheet(path, progress)
        except VoxlensError as error:
            raise VoxlensError(str(error).replace(str(path), "What you pasted")) from None


def write_sheet(sheet: Sheet, path: Path) -> None:
    import pandas as pd

    from engine.reports.spreadsheet import write_csv

    write_csv(pd.DataFrame(list(filter(any, sheet.rows)), columns=sheet.columns), path)
