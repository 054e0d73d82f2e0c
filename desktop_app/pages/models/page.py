"""The Models page."""

from desktop_app.pages.page import Page


class ModelsPage(Page):
    title = "Models"
    icon = "cube-outline"
    purpose = ""
