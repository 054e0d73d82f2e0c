"""Under the timeline: the chosen segment's label, what can be done to it, and the label set."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from desktop_app.pages.recordings.annotating.segment_commands import SegmentCommands
from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.tier_dialog import KEYED_LABELS, swatch
from desktop_app.pages.recordings.commands import Command
from desktop_app.pages.recordings.timeline.view import GUTTER
from desktop_app.theme.appearance import appearance
from desktop_app.widgets.controls import (
    Button,
    ElidedLabel,
    Label,
    native_keys,
    plain_tooltip,
    text_field,
)
from desktop_app.widgets.layout import STRETCH, column, panel, row
from engine.annotations.tiers import SECOND, Segment

CHIPS_WIDTH, CHIP_PADDING = 760, 62


class LabelBar(QWidget):
    finished = Signal()
    """Typing is over, and the keys belong to the timeline again."""

    def __init__(self, sheet: Sheet, edit: SegmentCommands, commands: list[Command]) -> None:
        super().__init__()
        self._sheet, self._edit = sheet, edit
        self._target: Segment | None = None
        self.field = text_field("Label")
        self.field.installEventFilter(self)
        self.hint = ElidedLabel(role="muted")
        self._buttons = {each: _icon_button(each) for each in commands if each.icon}
        self.participant = Button("This is the participant", edit.mark_participant, "account-star")
        self.participant.setToolTip("Only this speaker’s turns are analysed (P)")
        self._chips = [
            Button(f"Label {key}", partial(edit.give_label, key))
            for key in range(1, KEYED_LABELS + 1)
        ]
        self._no_set = Label("This tier has no set of labels for the number keys.", "muted")
        self._chip_row = panel(row(*self._chips, self._no_set, STRETCH, gap=4))
        self._chip_row.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        name = Label("Label", "muted")
        name.setFixedWidth(GUTTER - 4)
        buttons = row(*self._buttons.values(), gap=0)
        below = column(self._chip_row, self.hint, gap=4)
        below.setContentsMargins(GUTTER, 0, 0, 0)
        typing = row(name, self.field, self.participant, buttons, grow=self.field, gap=4)
        self.setLayout(column(typing, below, gap=4))
        self.field.editingFinished.connect(self.finish_typing)
        self.field.returnPressed.connect(self.finished)
        sheet.chosen.connect(self._show_segment)
        sheet.view.selected.connect(self._show_segment)
        appearance().changed.connect(self._show_chips)

    def start_typing(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.field.setModified(False)
            self._show_segment()
            self.finished.emit()
            return True
        return False

    def finish_typing(self) -> None:
        if self.field.isModified() and self._target:
            self.field.setModified(False)
            self._edit.relabel([self._target], self.field.text())

    def _show_segment(self) -> None:
        sheet, segment = self._sheet, self._sheet.segment
        # Playing moves the choice on, but what is being typed stays with its segment.
        typing = self.field.isModified() or (self.field.hasFocus() and sheet.view.heard is not None)
        if not (typing and sheet.track and sheet.track.index_of(self._target) is not None):
            self._target = segment
            self.field.setText(segment.label if segment else "")
            self.field.setCursorPosition(0)
        self.field.setReadOnly(not (self._target and sheet.editable))
        self.field.setPlaceholderText("No label" if segment else "No segment is chosen")
        for command, button in self._buttons.items():
            button.setEnabled(bool(command.allowed()))
        self.participant.setVisible(self._edit.can_mark_participant)
        self.participant.setEnabled(segment is not None)
        self.hint.setText(native_keys(_hint(sheet)))
        self._show_chips()

    def _show_chips(self) -> None:
        track = self._sheet.track
        labels = track.spec.labels[:KEYED_LABELS] if track else ()
        self._chip_row.setEnabled(self._sheet.editable)
        # The row keeps its place while any tier needs it, so that the lanes do not jump.
        self._chip_row.setVisible(any(each.spec.labels for each in self._sheet.tracks))
        self._chip_row.setFixedHeight(self._chips[0].sizeHint().height())
        self._no_set.setVisible(not labels)
        room = CHIPS_WIDTH // max(len(labels), 1) - CHIP_PADDING
        for key, chip in enumerate(self._chips, 1):
            chip.setVisible(key <= len(labels))
            for label in labels[key - 1 : key]:
                text = self.fontMetrics().elidedText(label.text, Qt.TextElideMode.ElideRight, room)
                chip.setText(f" {key}  {text}".replace("&", "&&"))
                chip.setIcon(swatch(label.colour))
                chip.setAccessibleName(f"Label as {label.text}")
                chip.setToolTip(plain_tooltip(f"{label.text} ({key})"))


def _icon_button(command: Command) -> QPushButton:
    button = Button(command.text, command.attempt, command.icon, "quiet")
    button.setToolTip(f"{command.text} ({command.shown_keys})")
    return button


def _hint(sheet: Sheet) -> str:
    track, segment, (start, end) = sheet.track, sheet.segment, sheet.span
    if track is None:
        return ""
    if not track.editable:
        shared = sheet.open_study.rater and not track.spec.rated
        return "This tier is shared. A rater changes only rated tiers." if shared else "Read-only."
    if segment:
        facts = "" if track.of_points else f"{(segment.end - segment.start) / SECOND:.3f} s. "
        facts += "★ The participant. " * sheet.is_participant(track, segment)
        if segment.machine:
            return f"{facts}A suggestion, confidence {segment.confidence:.2f}. A accepts it."
        return f"{facts}Space plays it, Enter types its label, Ctrl+→ goes to the next."
    if track.of_points:
        return "Enter adds a point at the cursor."
    if start < end:
        if inside := len(sheet.targets()):
            return f"{inside:,} selected, to merge, accept, label or delete together."
        return "Enter makes the selection a segment."
    if not track.segments:
        return "Drag in the tier to add a segment, or press C to copy another tier’s boundaries."
    return "Drag in a gap to add a segment. Dashed, italic segments are suggestions."
