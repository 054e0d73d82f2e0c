from PySide6.QtWidgets import QFormLayout, QPushButton, QWidgetItem
from shiboken6 import Shiboken

from desktop_app.widgets.layout import STRETCH, column, order_tabbing, panel, row


def test_tab_follows_nested_layouts_and_leaves_no_wrapper_to_go_stale(qtbot):
    def wrapped_items():
        return sum(isinstance(each, QWidgetItem) for each in Shiboken.getAllValidWrappers())

    buttons = [QPushButton(str(number)) for number in range(5)]
    form, inner = QFormLayout(), panel(row(buttons[1]))
    form.addRow("Name", row(buttons[3]))
    root = panel(column(row(buttons[0], STRETCH, inner), buttons[2], form, buttons[4]))
    qtbot.addWidget(root)
    before = wrapped_items()
    order_tabbing(root)
    chain = [buttons[0]]
    while (following := chain[-1].nextInFocusChain()) is not buttons[0]:
        chain.append(following)
    assert [each for each in chain if each in buttons] == buttons
    assert wrapped_items() <= before
