"""Telling a newcomer where to begin."""

from functools import partial

from PySide6.QtCore import SignalInstance

from desktop_app.help.places import open_manual
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import native_keys

WORDS = "Try the demo below, or begin with your own work. Ctrl+/ lists the keys."
BEGINNINGS = {
    "Record participants": "Protocol",
    "Import recordings": "Cohort",
    "Try the microphone": "Live",
}


def welcome(banner: Banner, workspace: Workspace, *begun: SignalInstance) -> None:
    """It stays until any of `begun` is emitted."""
    words, go_to = native_keys(WORDS), workspace.attention_requested.emit
    ways = {text: partial(go_to, page) for text, page in BEGINNINGS.items()}
    ways["Manual"] = partial(open_manual, banner)
    banner.tell("info", words, ways, "Welcome to Voxlens")
    for signal in begun:
        signal.connect(lambda: banner.hide() if banner.message == words else None)
