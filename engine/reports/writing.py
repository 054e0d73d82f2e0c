"""Saving results. Plotting and typesetting load on first use, since they are slow to import."""

from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from engine.files import PathLike, replacing
from engine.reports.comparison_record import OWN_FOLDERS, folder_of
from engine.reports.document import ChartName, Document
from engine.reports.folder import LEDGER, publish
from engine.reports.record import PLAN_TABLES, TABLES, results_json, tables_of
from engine.reports.results import PlanResults, Results
from engine.reports.spreadsheet import csv_bytes

_FIGURE_FORMATS = ("svg", "pdf", "png")
_CAPTIONS = "figures/captions.txt"
_FIGURE_FILES = [
    *(f"figures/{name}.{suffix}" for name in get_args(ChartName) for suffix in _FIGURE_FORMATS),
    _CAPTIONS,
]
_TABLE_FILES = [f"tables/{name}.csv" for name in dict.fromkeys([*TABLES, *PLAN_TABLES])]
_FILES = [
    "report.html",
    "report.pdf",
    "results.json",
    "predictions.csv",
    *_TABLE_FILES,
    *_FIGURE_FILES,
]


def result_paths(folder: PathLike) -> list[Path]:
    """Every file that `write_results` or `export_figures` might write or remove in `folder`."""
    return [Path(folder, name) for name in (*_FILES, *_recipes_files(folder), LEDGER)]


def write_results(
    results: Results | PlanResults,
    folder: PathLike,
    *,
    pdf: bool = False,
    figures: bool = False,
    beside: Mapping[str, bytes] | None = None,
) -> None:
    """Write the report, results.json and the tables, in place of an earlier run's files.

    Each recipe of a comparison has its own, in a folder under `recipes`. `figures` adds those of
    `export_figures`, and `beside` further files by name. All are written, or none.
    """
    files = {**_files(results), **(_figures(results) if figures else {}), **(beside or {})}
    if pdf:
        files["report.pdf"] = _pdf(_document(results))
    if isinstance(results, Results) and results.comparison:
        for each in results.comparison.standings:
            files |= {
                f"{folder_of(each)}/{name}": own for name, own in _files(each.results).items()
            }
    publish(Path(folder), files, superseded=[*_FILES, *_recipes_files(folder)])


def export_figures(results: Results | PlanResults, folder: PathLike) -> None:
    """Write each figure into `folder`/figures, as SVG, PDF, and PNG at 300 dpi."""
    publish(Path(folder), _figures(results), superseded=_FIGURE_FILES)


def write_html(results: Results | PlanResults, path: PathLike) -> None:
    """Write the report as one file that needs no network and no scripts."""
    with replacing(Path(path)) as draft:
        draft.write_bytes(_html(_document(results)))


def write_pdf(results: Results | PlanResults, path: PathLike) -> None:
    """Write the report on A4 pages, with its fonts embedded."""
    with replacing(Path(path)) as draft:
        draft.write_bytes(_pdf(_document(results)))


def _files(results: Results | PlanResults) -> dict[str, bytes]:
    frames = {f"tables/{name}.csv": frame for name, frame in tables_of(results).items()}
    if isinstance(results, Results):
        frames["predictions.csv"] = results.predictions
    files = {name: csv_bytes(frame) for name, frame in frames.items() if not frame.empty}
    files["results.json"] = results_json(results).encode()
    return files | {"report.html": _html(_document(results), linked=True)}


def _figures(results: Results | PlanResults) -> dict[str, bytes]:
    from engine.reports.drawing.pdf import as_pdf
    from engine.reports.drawing.png import as_png
    from engine.reports.drawing.svg import as_svg

    charts = list(_document(results).charts)
    captions = "\n".join(f"{chart.name}: {chart.caption}\n" for chart in charts)
    files = {_CAPTIONS: captions.encode()} if charts else {}
    for chart in charts:
        drawing = chart.draw().with_notices(results.notices)
        for suffix, render in zip(_FIGURE_FORMATS, (as_svg, as_pdf, as_png), strict=True):
            files[f"figures/{chart.name}.{suffix}"] = render(drawing)
    return files


def _recipes_files(folder: PathLike) -> list[str]:
    """What an earlier comparison may have left in `folder`."""
    found = Path(folder, OWN_FOLDERS).glob("[0-9]*-*")
    return [f"{OWN_FOLDERS}/{own.name}/{name}" for own in found if own.is_dir() for name in _FILES]


def _document(results: Results | PlanResults) -> Document:
    from engine.reports.outline import compose

    return compose(results)


def _html(document: Document, *, linked: bool = False) -> bytes:
    from engine.reports.web_page import render_html

    return render_html(document, linked=linked)


def _pdf(document: Document) -> bytes:
    from engine.reports.pdf import render_pdf

    return render_pdf(document)
