"""Everything that Voxlens computes. Nothing here imports Qt."""

import os

# Both libraries report usage by default, and read these switches once, as they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# NumPy's threads would spin for 2**28 cycles after each product, on cores that others need.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
