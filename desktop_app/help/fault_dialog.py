"""Telling of an unexpected error."""

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from desktop_app.help.places import open_log_folder
from desktop_app.widgets.controls import ElidedLabel, Label
from desktop_app.widgets.layout import column
from desktop_app.widgets.question import Question
from engine.locations import log_folder

KEPT = (
    "Voxlens met an error of its own, so the last thing that it did may not have finished. "
    "Takes, studies and results that were saved are kept."
)
SHARE = (
    "If it happens again, send these details to whoever looks after Voxlens in your lab. They "
    "name no participant, file or user."
)
MOST_ENTRIES = 10


class FaultDialog(Question):
    def __init__(self, parent: QWidget | None, logged: bool) -> None:
        self._entries: list[str] = []
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.details.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.details.setFixedHeight(150)
        where = "They are also in the log, in:" if logged else "The log could not be written in:"
        place = column(Label(where, "muted"), ElidedLabel(str(log_folder())), gap=2)
        super().__init__(parent, "Something went wrong", f"{KEPT}\n\n{SHARE}", self.details, place)
        self.dismiss.become("Close")
        self.offer("Open the log folder", self._open_folder, "")
        self.offer("Copy details", self._copy, "")
        self.dismiss.setFocus()

    def add(self, entry: str) -> None:
        if len(self._entries) < MOST_ENTRIES:
            self._entries.append(entry)
            self.details.setPlainText("\n".join(self._entries))

    def _open_folder(self) -> None:
        open_log_folder(self.banner)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
        self.banner.tell("good", "Copied.")
