"""Why there is nothing to annotate, where that is so, and what to do about it."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.widgets.banner import Banner


class Standing(Banner):
    add_requested = Signal()
    """Add the loose file to the open study."""

    def __init__(
        self, sheet: Sheet, new_tier: Callable[[], None], find_turns: Callable[[], None]
    ) -> None:
        super().__init__(dismissible=False)
        self._sheet, self._new_tier, self._find_turns = sheet, new_tier, find_turns
        sheet.rebuilt.connect(self._refresh)

    def _refresh(self) -> None:
        sheet, study = self._sheet, self._sheet.open_study.study
        if study is None:
            open_study, add = sheet.open_study, self.add_requested.emit
            self.tell(
                "info",
                "Annotations are kept in a study. To annotate this file, add it to one.",
                {
                    "Add to a new study…": lambda: open_study.creation_requested.emit(add),
                    "Open a study…": open_study.opening_requested.emit,
                },
            )
        elif not study.writable:
            self.tell(
                "warning",
                "The study is open for reading only, so you can listen, search and export, but "
                "not annotate. Open it again once no other window has it and its folder can be "
                "written to.",
            )
        elif sheet.entry is None:
            message = f"To annotate this file, add a copy of it to the study “{study.name}”."
            self.tell("info", message, {"Add to the study": self.add_requested.emit})
        elif sheet.open_study.rater and not any(track.editable for track in sheet.tracks):
            message = "A rater labels only tiers that are marked as rated, and this study has none."
            self.tell("info", message, {"New tier…": self._new_tier})
        elif not sheet.tracks:
            remedies = {"New tier…": self._new_tier, "Find speaker turns…": self._find_turns}
            self.tell("info", "Labels go in tiers, and the study has none yet.", remedies)
        else:
            self.hide()
