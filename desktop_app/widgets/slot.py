"""A place whose content is replaced as a whole."""

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.layout import column


class Slot(QWidget):
    def __init__(self, *content: QWidget, gap: int = 0) -> None:
        super().__init__()
        self._content = content
        self._column = column(*content, gap=gap)
        self.setLayout(self._column)

    def hold(self, *content: QWidget) -> None:
        """One above another, in place of what was there."""
        discard(*self._content)
        self._content = content
        for widget in content:
            self._column.addWidget(widget)


def discard(*widgets: QWidget) -> None:
    """At once from view, but later from memory, since one may be sending the signal in hand."""
    for widget in widgets:
        widget.hide()
        widget.deleteLater()
