"""Forms: named fields, sections, and options that stay out of the way until asked for."""

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFormLayout, QSizePolicy, QWidget

from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import Part, column, panel


class Fields(QFormLayout):
    """Each field beside its accessible name. A tick box carries its own."""

    def __init__(self, *fields: QWidget) -> None:
        super().__init__()
        self.setSpacing(6)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in fields:
            if isinstance(field, QCheckBox):
                self.addRow(field)
                continue
            label = Label(field.accessibleName(), "muted")
            label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Positive class "))
            label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
            self.addRow(label, field)


class FoldAway(QWidget):
    def __init__(self, title: str, content: QBoxLayout) -> None:
        super().__init__()
        self._title, self._content = title, panel(content)
        self._button = Button(title, lambda: self.set_open(self._content.isHidden()))
        self.setLayout(column(self._button, self._content, gap=8))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._content.setVisible(is_open)
        self._button.become(self._title, "chevron-down" if is_open else "chevron-right", "fold")
        self._button.setAccessibleDescription("Expanded" if is_open else "Collapsed")


def section(title: str, *parts: Part) -> QBoxLayout:
    return column(Label(title, "strong"), *parts, gap=6)
