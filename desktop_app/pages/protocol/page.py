"""The Protocol page."""

from desktop_app.pages.page import Page


class ProtocolPage(Page):
    title = "Protocol"
    icon = "mdi6.clipboard-list-outline"
