import numpy as np

from engine.segmentation.speech import Span
from engine.segmentation.windows import Window


def whole(samples):
    """A window that is all speech, at the level given."""
    samples = np.asarray(samples, dtype=np.float32)
    return Window(Span(0, len(samples)), samples, np.ones(len(samples), dtype=bool), 0.0)
