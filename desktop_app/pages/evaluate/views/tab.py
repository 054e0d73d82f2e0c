"""What a view gives the results pane."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

Tab = tuple[str, Callable[[], QWidget]] | None
"""A title and a way to build the view when it is first shown, or None with nothing to show."""
