"""What no command shows, tried by an installed Voxlens's own Python on the study that is named."""

import sys
from contextlib import closing
from importlib import import_module

from desktop_app.jobs.worker import Worker
from engine.audio.ranges import AudioRanges
from engine.progress import Progress, ignore_progress
from engine.study.store.study import open_study


def import_heavy_libraries(progress: Progress) -> float:
    """Qt goes first, since its C++ runtime has been known to keep torch from loading."""
    for name in ("PySide6.QtWidgets", "onnxruntime", "xgboost", "speechbrain.inference"):
        import_module(name)
    ones = import_module("torch").ones(64, 64)
    return float((ones @ ones).sum())


def edit(folder: str) -> None:
    """Windows would refuse to delete a recording that the editor is showing."""
    with open_study(folder) as study:
        first, *_, last = study.people.all()
        path = study.recordings.path(study.recordings.all()[-1])
        study.people.rename(first.id, "Zoé")
    with closing(AudioRanges(path)) as shown:
        assert shown[:8000].any()
        import_module("voxlens").withdraw(folder, last.name)
    assert not path.exists()


if __name__ == "__main__":
    assert Worker().run(import_heavy_libraries, ignore_progress) == 64**3
    edit(sys.argv[1])
    print("  torch, SpeechBrain and XGBoost load in a worker, and the study was edited")
