"""A place that shows one view at a time."""

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.layout import column


class Stage(QWidget):
    def __init__(self, view: QWidget) -> None:
        super().__init__()
        self.view = view
        self._layout = column(view)
        self.setLayout(self._layout)

    def put(self, view: QWidget) -> None:
        self._layout.replaceWidget(self.view, view)
        self.view.hide()
        self.view.deleteLater()
        self.view = view
