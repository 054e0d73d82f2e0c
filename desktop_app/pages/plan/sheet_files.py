"""Reading and writing a plan. As in `tasks`, the engine is imported only when it is called."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.pages.plan.sheet import FIGURES, Sheet, figure_texts
from engine.errors import VoxlensError
from engine.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

    from engine.reports.results import Results


def read_sheet(path: Path, progress: Progress) -> Sheet:
    from engine.study.group_tables import read_plan
    from engine.study.tables import read_table

    # A plan saved here comes back as it was typed, even half finished.
    table = read_table(path, FIGURES)
    if table.names[1:][-len(FIGURES) :] == FIGURES and len({*table.names, ""}) > len(table.names):
        return Sheet(table.names, tuple(map(tuple, table.cells)))
    return _sheet(read_plan(path)[0])


def read_census(results: Results, progress: Progress) -> Sheet:
    from engine.study.group_tables import census_as_plan, typed_groups

    controls, cases = results.target.classes
    return replace(
        _sheet(typed_groups(census_as_plan(results.assessment.census))),
        title=f"Next cohort after {Path(results.cohort).stem}",
        notice=f"This plan began as the people in {results.cohort}. Cases are labelled "
        f"“{cases}” and controls “{controls}”. Its c-AUC uses no folds, so it tends to be a little "
        "higher than the result’s.",
    )


def _sheet(groups: pd.DataFrame) -> Sheet:
    if len(groups.columns) == len(FIGURES):
        groups.insert(0, "group", [str(number + 1) for number in range(len(groups))])
    rows = (
        (*names, *figure_texts(size, prevalence))
        for *names, size, prevalence in groups.fillna("").itertuples(index=False)
    )
    return Sheet((*groups.columns[: -len(FIGURES)], *FIGURES), tuple(rows))


def read_example(progress: Progress) -> Sheet:
    from engine.workflows.plan import EXAMPLE, ILLUSTRATIVE

    return replace(read_sheet(EXAMPLE, progress), title="Illustrative example", notice=ILLUSTRATIVE)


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
