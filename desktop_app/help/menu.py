"""The Help menu."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from desktop_app.help.keys import show_keys
from desktop_app.help.places import open_licences, open_log_folder, open_manual
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Label
from desktop_app.widgets.layout import column
from desktop_app.widgets.question import Question

PURPOSE = (
    "A workbench for speech labs. It is for research only: not for diagnosis, lie detection or "
    "monitoring people."
)


def fill_help(menu: QMenu, banner: Banner, workspace: Workspace, demo: Callable[[], None]) -> None:
    window = banner.window()
    menu.addAction("&Manual", QKeySequence("F1"), partial(open_manual, banner))
    menu.addAction("&Keyboard shortcuts", QKeySequence("Ctrl+/"), partial(show_keys, window))
    menu.addAction("Run the &demo", demo)
    menu.addSeparator()
    check = menu.addAction("&Check this computer…", partial(_check, window))
    # It opens the microphone, and keeps a core busy.
    workspace.recording_changed.connect(check.setDisabled)
    menu.addAction("Open the log &folder", partial(open_log_folder, banner))
    menu.addSeparator()
    menu.addAction("&Licences", partial(open_licences, banner))
    menu.addAction("&About Voxlens", partial(_show_about, window))


def _check(window: QWidget) -> None:
    from desktop_app.help.checkup_dialog import CheckupDialog

    CheckupDialog(window).open()


def _show_about(window: QWidget) -> None:
    release = version("voxlens")
    citation = f"The Voxlens contributors. Voxlens, version {release} [software]."
    also = Label("Cite the encoders and corpora too: see the manual’s Credits.", "muted")
    citing = column(Label("How to cite", "strong"), Label(citation), also, gap=4)
    about = Question(window, f"Voxlens {release}", PURPOSE, citing)
    about.dismiss.become("Close")

    def copy() -> None:
        QGuiApplication.clipboard().setText(citation)
        about.banner.tell("good", "Copied.")

    about.offer("Copy the citation", copy, "")
    about.open()
