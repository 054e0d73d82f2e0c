"""What to import, and how it is to be understood."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.pages.cohort.import_outlook import Choices, Outlook
from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, Choice, ElidedLabel, IconLabel, Label, text_field
from desktop_app.widgets.dialogs import ask_file, ask_folder
from desktop_app.widgets.fields import section
from desktop_app.widgets.layout import Card, column, order_tabbing, panel, row
from desktop_app.widgets.side_form import side_form
from desktop_app.widgets.slot import Slot
from engine.phrases import counted
from engine.suffixes import TABLE_SUFFIXES

WIDTH = 380
MOST_SOURCES_LISTED = 4
KEEPING = {
    "Copy the audio into the study": "The study can then be moved or zipped whole.",
    "Link to the audio where it is": "It takes no space, but needs the files to stay put.",
}
PATTERN_HELP = (
    "Such as {speaker}_{visit}_* or {speaker}/*, where * is anything. *{speaker}* finds the "
    "sheet’s ids anywhere in a name. {task:2} takes two characters as a new column."
)


class ImportForm(Card):
    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._sources: list[Path] = []
        self._chosen: dict[str, str] = {}
        self.meanings: dict[str, Choice] = {}
        self._source_rows, self._column_rows = Slot(gap=4), Slot(gap=4)
        self.keeping = Choice("Copy or link")
        self.keeping.addItems(list(KEEPING))
        consequence = Label(KEEPING[self.keeping.currentText()], "muted", wrap=True)
        self.pattern = text_field("File name pattern")
        self._naming = panel(
            section("File names", self.pattern, Label(PATTERN_HELP, "muted", wrap=True))
        )
        self._columns = panel(section("Columns", self._column_rows))
        adding = row(
            Button("Add a folder…", self.choose_folder, "folder-outline"),
            Button("Add a spreadsheet…", self.choose_sheet, "table"),
            gap=6,
        )
        area = side_form(
            "Import options",
            section("What to import", self._source_rows, adding, self.keeping, consequence),
            self._naming,
            self._columns,
        )
        self.fill(column(area))
        self.setFixedWidth(WIDTH)
        self.pattern.textEdited.connect(self.changed)
        self.keeping.currentTextChanged.connect(lambda text: consequence.setText(KEEPING[text]))
        self.keeping.currentIndexChanged.connect(self.changed)

    @property
    def choices(self) -> Choices:
        # Until it is typed over, the pattern is guessed afresh for each change of sources.
        pattern = self.pattern.text().strip() if self.pattern.isModified() else ""
        link = bool(self.keeping.currentIndex())
        return Choices(tuple(self._sources), pattern or None, dict(self._chosen), link)

    def add(self, paths: Iterable[Path]) -> None:
        """A spreadsheet takes the place of the one before."""
        for path in paths:
            if _is_sheet(path):
                self._forget(list(filter(_is_sheet, self._sources)))
            self._sources.append(path)
        self._sources = [*dict.fromkeys(self._sources)]
        self._list_sources()

    def clear(self) -> None:
        self._sources, self._chosen = [], {}
        self.pattern.setText("")
        self._list_sources()

    def choose_folder(self) -> None:
        if folder := ask_folder(self, "Choose a folder of recordings", self._settings.last_folder):
            self._settings.set("last_folder", folder.parent)
            self.add([folder])

    def choose_sheet(self) -> None:
        if sheet := ask_file(self, self._settings, "Choose a spreadsheet", TABLE_SUFFIXES):
            self.add([sheet])

    def show_outlook(self, outlook: Outlook) -> None:
        if not self.pattern.isModified():
            self.pattern.setText(outlook.pattern)
        self.pattern.setPlaceholderText(outlook.pattern)
        unused = outlook.preview and not outlook.pattern
        self._naming.setVisible(not unused and bool(outlook.pattern or self.pattern.isModified()))
        self._columns.setVisible(bool(outlook.columns))
        # Boxes are kept where they can be, or the one in use would lose the keyboard.
        if list(outlook.columns) != list(self.meanings):
            self.meanings = {name: self._meaning_box(name) for name in outlook.columns}
            self._examples = {name: ElidedLabel(role="muted") for name in outlook.columns}
            self._column_rows.hold(*map(self._column_row, outlook.columns))
            order_tabbing(self.parentWidget() or self)
        for name, (meaning, examples) in outlook.columns.items():
            self.meanings[name].offer(list(outlook.options), meaning)
            self._examples[name].setText(examples)

    def _meaning_box(self, name: str) -> Choice:
        box = Choice(f"Meaning of {name}", "Not chosen")
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("about the participant") + 46)
        box.textActivated.connect(partial(self._choose_meaning, name))
        return box

    def _column_row(self, name: str) -> QWidget:
        words = column(ElidedLabel(name), self._examples[name], gap=0)
        return panel(row(words, self.meanings[name], grow=words))

    def _choose_meaning(self, name: str, meaning: str) -> None:
        from engine.study.store.people import RESERVED_COLUMNS

        if meaning in RESERVED_COLUMNS:  # Only one column can have such a role.
            self._chosen = {n: m for n, m in self._chosen.items() if m != meaning}
        self._chosen[name] = meaning
        self.changed.emit()

    def _forget(self, paths: list[Path]) -> None:
        self._sources = [each for each in self._sources if each not in paths]
        if any(map(_is_sheet, paths)):
            self._chosen = {}

    def _remove(self, paths: list[Path]) -> None:
        self._forget(paths)
        self._list_sources()

    def _list_sources(self) -> None:
        audio = [each for each in self._sources if not _is_sheet(each)]
        groups = {str(each): (each.name, [each]) for each in self._sources}
        if len(audio) > MOST_SOURCES_LISTED:
            groups = {key: group for key, group in groups.items() if _is_sheet(group[1][0])}
            groups[""] = (counted(len(audio), "item"), audio)
        self._source_rows.hold(*(self._source_row(*group) for group in groups.values()))
        self.changed.emit()

    def _source_row(self, text: str, paths: list[Path]) -> QWidget:
        icon = IconLabel(18, "table" if _is_sheet(paths[0]) else "waveform", "accent")
        name = ElidedLabel(text)
        remove = Button(f"Leave out {text}", partial(self._remove, paths), "close", "quiet")
        remove.setToolTip("Leave out")
        return panel(row(icon, name, remove, grow=name, gap=6))


def _is_sheet(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES
