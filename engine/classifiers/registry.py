"""The heads, by the names that recipes use."""

from engine.classifiers.linear import LinearHead
from engine.classifiers.protocol import Head

HEADS: dict[str, type[Head]] = {
    "linear": LinearHead,
}
