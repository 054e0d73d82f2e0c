"""The Protocol page."""

from desktop_app.pages.page import Page


class ProtocolPage(Page):
    title = "Protocol"
    icon = "clipboard-list-outline"
    purpose = ""
