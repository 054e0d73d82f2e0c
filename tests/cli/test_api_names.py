import subprocess
import sys

import pytest

import voxlens


def test_importing_the_api_loads_no_engine_and_a_name_loads_only_its_own_part():
    script = (
        "import sys, voxlens\n"
        "print(sorted({'engine', 'numpy'} & set(sys.modules)))\n"
        "voxlens.VoxlensError\n"
        "print(sorted({'engine', 'numpy'} & set(sys.modules)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["[]", "['engine']"]


def test_every_listed_name_is_there_and_no_other():
    assert {"evaluate", "predict", "Model"} <= set(dir(voxlens))
    assert [getattr(voxlens, name).__name__ for name in voxlens.__all__] == voxlens.__all__
    with pytest.raises(AttributeError, match="evaluation"):
        voxlens.evaluation  # noqa: B018
