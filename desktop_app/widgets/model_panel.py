"""Which model gives the scores, what to know about it, and why it cannot."""

from PySide6.QtWidgets import QWidget

from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner, Remedies
from desktop_app.widgets.controls import Button, IconLabel, Label
from desktop_app.widgets.dialogs import ask_file, ask_weights
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import column, row


class ModelPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._settings, self._models = workspace.settings, workspace.models
        self.notice = Label(role="muted", wrap=True)
        self.banner = Banner(dismissible=False)
        self._starter = Button("Use the starter", lambda: self._models.choose(None))
        self._choose = Button("Choose model…", self._choose_model)
        icon = IconLabel(18, "information-outline")
        self.setLayout(
            column(
                self.banner,
                JobBar(self._models.loading),
                JobBar(self._models.fetching),
                row(icon, self.notice, self._starter, self._choose, grow=self.notice),
            )
        )
        self._models.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        models, model = self._models, self._models.model
        self.notice.setText(
            f"Model: {model.name}. {model.card.notice}" if model else "No model is loaded."
        )
        self._starter.setVisible(models.path is not None)
        for button in (self._starter, self._choose):
            button.setEnabled(not (models.held and models.ready))
        if models.problem is None:
            self.banner.hide()
            return
        remedies: Remedies = (
            {"Try again": models.fetch_weights, "Use a weights file…": self._choose_weights}
            if model
            else {"Try again": lambda: models.choose(models.path)}
        )
        self.banner.show_error(models.problem, remedies, "Recording and playing still work.")

    def _choose_model(self) -> None:
        if path := ask_file(self, self._settings, "Choose a model file", (".voxmodel",)):
            self._models.choose(path)

    def _choose_weights(self) -> None:
        if path := ask_weights(self, self._settings):
            self._models.fetch_weights(path)
