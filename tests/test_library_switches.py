import subprocess
import sys

import pytest

WATCH = """
import os, sys
os.environ.pop("OPENBLAS_THREAD_TIMEOUT", None)
def watch(event, details):
    if event == "import" and details[0] == "numpy":
        print(os.environ.get("OPENBLAS_THREAD_TIMEOUT"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
"""


@pytest.mark.parametrize("start", ["import desktop_app.application", "from voxlens import embed"])
def test_numpy_loads_only_once_its_threads_are_told_not_to_spin(start):
    assert subprocess.check_output([sys.executable, "-c", WATCH + start], text=True).strip() == "20"
