"""Every command of the editor, once, for its key, its button, the menus and the list of keys."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from desktop_app.pages.recordings.annotating.tier_dialog import KEYED_LABELS
from engine.exchange.files import WRITE_FORMATS

if TYPE_CHECKING:
    from desktop_app.pages.recordings.editor import Editor


@dataclass(frozen=True)
class Command:
    text: str
    keys: str
    """Alternatives are separated by spaces."""
    run: Callable[[], object]
    allowed: Callable[[], object] = lambda: True
    icon: str = ""
    """One that has an icon has a button too."""

    @property
    def shown_keys(self) -> str:
        first = QKeySequence(self.keys.partition(" ")[0])
        return first.toString(QKeySequence.SequenceFormat.NativeText)

    def attempt(self) -> None:
        if self.allowed():
            self.run()


class Commands:
    def __init__(self, editor: Editor) -> None:
        sheet, view, transport = editor.sheet, editor.sheet.view, editor.transport
        edit, tiers, suggest = editor.segments, editor.tiers, editor.suggestions

        def editable() -> bool:
            return sheet.editable

        def has_targets() -> bool:
            return sheet.editable and bool(sheet.targets())

        def has_suggestions() -> bool:
            return sheet.editable and any(each.machine for each in sheet.targets())

        def may_suggest() -> bool:
            return suggest.allowed and not suggest.job.running

        self.listening = [
            Command("Play or pause", "Space", transport.toggle_playing),
            Command("Loop", "L", transport.toggle_loop),
            Command("Slower", "< ,", partial(transport.step_speed, -1)),
            Command("Faster", "> .", partial(transport.step_speed, 1)),
            Command("Zoom in", "+ =", partial(transport.zoom, 1)),
            Command("Zoom out", "-", partial(transport.zoom, -1)),
            Command("Zoom to the selection", "Z", view.show_selection),
        ]
        self.moving = [
            Command("Tier above", "Up", partial(edit.step_tier, -1)),
            Command("Tier below", "Down", partial(edit.step_tier, 1)),
            Command("Previous segment", "Ctrl+Left", partial(edit.step_segment, -1)),
            Command("Next segment", "Ctrl+Right", partial(edit.step_segment, 1)),
            Command("Next to review", "N", partial(editor.review.step, 1)),
            Command("Back in the review", "Shift+N", partial(editor.review.step, -1)),
            Command("Select nothing", "Esc", lambda: view.select(view.cursor, view.cursor)),
            Command("Show the keys", "?", editor.show_keys),
        ]
        self.editing = [
            Command(
                "Add, or type the label", "Enter Return", editor.add_or_label, editable, "plus"
            ),
            Command("Split at the cursor", "S", edit.split, editable, "arrow-split-vertical"),
            Command(
                "Merge with the next", "M", edit.merge, has_targets, "arrow-collapse-horizontal"
            ),
            Command("Accept the suggestion", "A", edit.accept, has_suggestions, "check"),
            Command("Delete", "Del Backspace", edit.delete, has_targets, "trash-can-outline"),
            Command(
                "This is the participant",
                "P",
                edit.mark_participant,
                lambda: edit.can_mark_participant and sheet.segment,
            ),
        ]
        self.adjusting = [
            Command("Boundary to the cursor", "B", edit.pull_boundary, editable),
            Command("Start earlier", "Q", partial(edit.nudge_edge, "start", -1)),
            Command("Start later", "W", partial(edit.nudge_edge, "start", 1)),
            Command("End earlier", "E", partial(edit.nudge_edge, "end", -1)),
            Command("End later", "R", partial(edit.nudge_edge, "end", 1)),
            Command("Move earlier", "Alt+Left", partial(edit.nudge, -1)),
            Command("Move later", "Alt+Right", partial(edit.nudge, 1)),
        ]
        self.labelling = [
            Command(f"Label {key}", str(key), partial(edit.give_label, key), editable)
            for key in range(KEYED_LABELS + 1)
        ]
        self.tiers = [
            Command("New tier…", "T", tiers.add, lambda: tiers.can_add),
            Command("Name and labels…", "F2", tiers.change, lambda: tiers.can_change),
            Command("Copy boundaries from…", "C", tiers.copy_boundaries, editable),
            Command("Accept all suggestions", "Shift+A", edit.accept_all, lambda: tiers.can_change),
            Command("Remove tier…", "", tiers.remove, lambda: tiers.can_change),
        ]
        self.suggesting = [
            Command("Find speech…", "", suggest.ask_speech, may_suggest),
            Command("Find speaker turns…", "", suggest.ask_turns, may_suggest),
            Command("Transcribe…", "", suggest.ask_transcript, may_suggest),
        ]
        self.exchanging = [
            Command("Import annotations…", "", editor.exchange.ask_import, lambda: tiers.can_add)
        ] + [
            Command(
                f"Export as {name}…",
                "",
                partial(editor.exchange.ask_export, suffix),
                lambda: sheet.tracks,
            )
            for suffix, name in WRITE_FORMATS.items()
        ]

    def bind_keys(self, widget: QWidget) -> None:
        """Only there: elsewhere, the same keys type text and press buttons."""
        groups = (self.listening, self.moving, self.editing, self.adjusting, self.labelling)
        for command in (each for group in (*groups, self.tiers) for each in group if each.keys):
            action = QAction(command.text, widget)
            action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(command.attempt)
            widget.addAction(action)


def menu_of(parent: QWidget, *groups: list[Command]) -> QMenu:
    menu = QMenu(parent)
    entries: list[tuple[QAction, Command]] = []
    for group in groups:
        menu.addSeparator()
        for command in group:
            action = menu.addAction(f"{command.text}\t{command.shown_keys}".strip())
            action.triggered.connect(command.attempt)
            entries.append((action, command))

    def refresh() -> None:
        for action, command in entries:
            action.setEnabled(bool(command.allowed()))

    menu.aboutToShow.connect(refresh)
    return menu
