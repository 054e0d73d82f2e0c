"""What the page offers until it has a study to file takes in."""

from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.empty_state import EmptyState

ADVICE = (
    "A study is a folder that keeps each participant’s takes, consent and ratings. Make a new "
    "one, or open one that you can write to."
)
LONGEST_NAME = 30


class NoStudy(EmptyState):
    """The last study comes first, so that the next day's takes do not go into a new one."""

    def __init__(self, workspace: Workspace, icon: str) -> None:
        self._settings, self._open_study = workspace.settings, workspace.open_study
        self._last = Button("Open the last study", self._reopen)
        self._new = Button("New study…", lambda: self._open_study.creation_requested.emit(None))
        other = Button("Open a study…", self._open_study.opening_requested.emit, "folder-outline")
        super().__init__(icon, "First, a study", ADVICE, self._last, self._new, other)
        self._open_study.replaced.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        recent = self._settings.recent_studies
        self._last.setVisible(bool(recent))
        self._new.become("New study…", "plus", "" if recent else "primary")
        if recent:
            name = recent[0].name
            name = name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"
            self._last.become(f"Go on with {name}".replace("&", "&&"), "history", "primary")

    def _reopen(self) -> None:
        self._open_study.reopening_requested.emit(self._settings.recent_studies[0])
