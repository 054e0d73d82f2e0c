"""The Voxlens window. It draws; the engine computes."""

import engine  # noqa: F401  It sets switches that libraries read only as they load.
