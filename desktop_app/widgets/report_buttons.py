"""Saving and exporting a result, for an evaluation and a plan alike."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from desktop_app.jobs import tasks
from desktop_app.jobs.steps import Steps
from desktop_app.state.settings import Settings
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, menu_button
from desktop_app.widgets.dialogs import ask_new_file, open_outside
from desktop_app.widgets.layout import row

if TYPE_CHECKING:
    from engine.reports.results import PlanResults, Results


class ReportButtons(QWidget):
    def __init__(self, settings: Settings, steps: Steps, banner: Banner, keys: str = "") -> None:
        super().__init__()
        self._settings, self._steps, self._banner = settings, steps, banner
        self.menu = QMenu(self)
        self.menu.addAction("Report as &PDF…", partial(self._save_report, ".pdf"))
        self.menu.addAction("&Figures (SVG, PDF, PNG) and tables (CSV)…", self._export)
        self.menu.addAction("Copy the &methods paragraph", self._copy_methods)
        export = menu_button("Export", "export-variant", self.menu, "Ctrl+E")
        save = partial(self._save_report, ".html")
        self.setLayout(row(export, Button("Save report…", save, "file-chart-outline", keys=keys)))

    def offer(self, results: Results | PlanResults, name: str, *sources: Path | None) -> None:
        """`sources` are the files that the results came from, which no export may replace."""
        self._results, self._stem = results, Path(name).stem
        self._sources = list(filter(None, sources))

    def _save_report(self, suffix: str) -> None:
        name = f"{self._stem} report{suffix}"
        if path := ask_new_file(self, self._settings, "Save the report", name):
            self._write("Writing the report", tasks.save_report, path)

    def _export(self) -> None:
        title = "Name a folder for the report, figures and tables"
        name = f"{self._stem.replace('.', ' ')} figures"
        if folder := ask_new_file(self, self._settings, title, name):
            self._write("Writing the figures and tables", tasks.save_results, folder)

    def _write(self, stage: str, task: Callable[..., Any], path: Path) -> None:
        self._steps.start(stage, partial(task, self._results, self._sources, path), self._saved)

    def _saved(self, path: Path) -> None:
        self._banner.tell("good", f"Saved {path}.", {"Open it": partial(open_outside, path)})

    def _copy_methods(self) -> None:
        self._steps.start("Copying", partial(tasks.methods_text, self._results), self._copy)

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._banner.tell("good", "The methods paragraph is on the clipboard.")
