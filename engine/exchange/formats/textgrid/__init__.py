"""Praat's TextGrid.

The parser is our own because praatio strips the spaces and line breaks around labels.
"""

from engine.exchange.formats.textgrid.reading import read
from engine.exchange.formats.textgrid.writing import write

__all__ = ["read", "write"]
