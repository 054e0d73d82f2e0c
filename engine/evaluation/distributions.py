"""The two distributions that every evaluation needs. SciPy's take longer to import than it runs."""

import math
from statistics import NormalDist

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)
_QUADRATURE = np.polynomial.legendre.leggauss(20)


def normal_tail(z: float) -> float:
    """The chance that a standard normal exceeds `z`."""
    return math.erfc(z / math.sqrt(2)) / 2


def student_95(freedom: int) -> float:
    """The reach of Student's t on either side of 0 that holds 95% of it."""
    # Over the angle whose tangent is t / √freedom, the density is a power of the cosine.
    scale = 2 * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    scale /= math.sqrt(math.pi)
    nodes, weights = _QUADRATURE
    angle = math.atan(Z_95 / math.sqrt(freedom))
    for _ in range(8):
        held = scale * angle / 2 * weights @ np.cos((nodes + 1) * angle / 2) ** (freedom - 1)
        angle += (0.95 - held) / (scale * math.cos(angle) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(angle)
