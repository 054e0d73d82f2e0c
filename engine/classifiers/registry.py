"""The heads, by the names that recipes use."""

from engine.classifiers.heads.ensemble import EnsembleHead
from engine.classifiers.heads.members import SINGLE_HEADS
from engine.classifiers.protocol import by_name

HEADS = SINGLE_HEADS | by_name(EnsembleHead)
