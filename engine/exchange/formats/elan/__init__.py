"""ELAN's annotation format, EAF.

Read with expat because pympi gives no times to unaligned slots, ignores the media's time origin,
accepts entity definitions, and names no line when a file is damaged.
"""

from engine.exchange.formats.elan.reading import read
from engine.exchange.formats.elan.writing import write

__all__ = ["read", "write"]
