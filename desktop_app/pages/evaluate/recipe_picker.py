"""A searchable list of the recipes, in which to tick one or several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from desktop_app.jobs import tasks
from desktop_app.jobs.job import Job
from desktop_app.state.settings import Settings
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, ElidedLabel, Label, text_field
from desktop_app.widgets.dialogs import ask_file
from desktop_app.widgets.layout import column, order_tabbing, row
from engine.phrases import counted, in_words

if TYPE_CHECKING:
    from engine.workflows.recipe_list import RecipeSummary

Source = str | Path
"""A shipped recipe's name, or a file."""
OURS, FILES = "Voxlens’s own", "Your files"
PAPERS = {"confounds": "Confounds paper", "fuser": "FuSeR paper", "stress": "Stress paper"}
HINT = "Tick one recipe to test it, or several to compare them on the same folds."
SEARCH_HINT = "Search, such as: resemblyzer svm"
TICKED, CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class RecipePicker(QDialog):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent)
        self._settings = settings
        self._items: dict[Source, QTreeWidgetItem] = {}
        self._families: dict[str, QTreeWidgetItem] = {}
        self._details: dict[Source, str] = {}
        self._summaries: dict[Source, list[RecipeSummary]] = {}
        self._withheld = 0
        self.job = Job(self)
        self.banner = Banner()
        self.search = text_field("Search the recipes", placeholder=SEARCH_HINT)
        self.search.setClearButtonEnabled(True)
        self.only_ready = QCheckBox("Only those that run here with &no download")
        self.only_ready.setChecked(True)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Recipes")
        self.tree.setHeaderLabels(["Recipe", "On this machine", "What it is"])
        self.tree.setColumnWidth(0, 340)
        self.tree.setColumnWidth(1, 200)
        self.detail = Label(HINT, "muted", wrap=True)
        self.detail.setMinimumHeight(4 * self.fontMetrics().height())
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.count = ElidedLabel(role="strong")
        buttons = [
            Button("Add a file…", self._choose_file, "file-outline"),
            Button("Tick all shown", self._tick_shown),
            Button("Untick all", partial(self.tick, ())),
            Button("Done", self.accept, role="primary"),
        ]
        for button in buttons:
            button.setAutoDefault(False)
        buttons[-1].setDefault(True)
        tools = row(self.count, *buttons, grow=self.count)
        finding = row(self.search, self.only_ready, grow=self.search)
        layout = column(self.banner, finding, self.tree, self.detail, tools, grow=self.tree)
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.setWindowTitle("Choose recipes")
        self.resize(1000, 600)
        order_tabbing(self)
        self.search.textChanged.connect(self._filter)
        self.only_ready.toggled.connect(self._filter)
        down = QShortcut(Qt.Key.Key_Down, self.search, self._enter_list)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.tree.itemChanged.connect(self._count)
        self.tree.currentItemChanged.connect(self._show_detail)
        self.job.succeeded.connect(self._describe)
        self.job.failed.connect(self.banner.show_error)

    @property
    def ticked(self) -> list[Source]:
        return [source for source, item in self._items.items() if item.checkState(0) == TICKED]

    @property
    def shown(self) -> list[Source]:
        return [source for source, item in self._items.items() if not item.isHidden()]

    @property
    def mixes_splits(self) -> bool:
        """Whether one ticked recipe's split would bind others that ask for none."""
        ticked = [each for source in self.ticked for each in self._summaries.get(source, ())]
        return len({each.split is None for each in ticked}) > 1

    def ask(self, names: Sequence[str], ticked: Sequence[Source]) -> None:
        """What each needs is looked up afresh, since weights may have been added meanwhile."""
        for name in names:
            self._item(name)
        self.banner.hide()
        self.search.clear()
        self.tick(ticked)
        self._filter()
        self.search.setFocus()
        self.open()
        self.job.start("Reading the recipes", partial(tasks.describe_recipes, list(self._items)))

    def tick(self, sources: Sequence[Source]) -> None:
        for source, item in self._items.items():
            item.setCheckState(0, TICKED if source in sources else CLEAR)
        self._count()

    def _item(self, source: Source) -> QTreeWidgetItem:
        if source not in self._items:
            is_file = isinstance(source, Path)
            title = FILES if is_file else PAPERS.get(str(source).partition("-")[0], OURS)
            if title not in self._families:
                self._families[title] = QTreeWidgetItem(self.tree, [title])
            item = QTreeWidgetItem(self._families[title], [Path(source).name])
            item.setCheckState(0, CLEAR)
            self._items[source] = item
        return self._items[source]

    def _choose_file(self) -> None:
        if path := ask_file(self, self._settings, "Choose a recipe file", (".toml",)):
            self.banner.hide()
            sources = [*self._items, path]
            self.job.start("Reading the recipe", partial(tasks.describe_recipes, sources))

    def _describe(self, found: dict[Source, list[RecipeSummary] | str]) -> None:
        for source, recipes in found.items():
            if isinstance(recipes, str):
                self.banner.tell("error", recipes)
                continue
            is_new, item = source not in self._items, self._item(source)
            needs = {name: remedy for each in recipes for name, remedy in each.needs.items()}
            names = in_words([each.name for each in recipes])
            about = f"{len(recipes)} recipes: {names}." if recipes[1:] else recipes[0].description
            ready = "Ready" + "; needs baselines" * all(each.needs_baseline for each in recipes)
            item.setText(1, f"Needs {in_words(list(needs))}" if needs else ready)
            self._summaries[source] = recipes
            item.setText(2, about)
            self._details[source] = "\n".join([about, *map(": ".join, needs.items())])
            if is_new:
                item.setCheckState(0, TICKED)
                self.search.clear()
                self.tree.setCurrentItem(item)
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        only_ready, self._withheld = self.only_ready.isChecked(), 0
        for title, family in self._families.items():
            own = list(_children(family))
            for item in own:
                text = " ".join([title, *map(item.text, range(3))]).casefold()
                fits = all(word in text for word in words)
                wanted = item.text(1).startswith("Ready") or item.checkState(0) == TICKED
                item.setHidden(not fits or (only_ready and not wanted))
                self._withheld += fits and item.isHidden() and bool(item.text(1))
            shown = sum(not item.isHidden() for item in own)
            family.setHidden(not shown)
            family.setText(0, f"{title} ({shown})")
            ticked = any(item.checkState(0) == TICKED for item in own)
            if words or only_ready or title == OURS or ticked:
                family.setExpanded(True)
        self._show_detail()

    def _enter_list(self) -> None:
        self.tree.setFocus()
        if self.shown:
            self.tree.setCurrentItem(self._items[self.shown[0]])

    def _tick_shown(self) -> None:
        self.tick([*self.ticked, *self.shown])

    def _count(self) -> None:
        self.count.setText(f"{counted(len(self.ticked), 'recipe')} ticked")

    def _show_detail(self) -> None:
        current = self.tree.currentItem()
        source = next((source for source, item in self._items.items() if item is current), "")
        hint = HINT if self.shown else "No recipe has all those words. Try fewer."
        if self._withheld:
            more = f"Not shown, since they need weights or software first: {self._withheld}."
            hint = f"{HINT}\n{more}" if self.shown else f"{more} Untick the box above to see them."
        self.detail.setText(self._details.get(source, hint) if self.shown else hint)


def _children(family: QTreeWidgetItem) -> Iterator[QTreeWidgetItem]:
    return filter(None, map(family.child, range(family.childCount())))
