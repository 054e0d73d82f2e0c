import numpy as np
import pytest
import soundfile

from engine.annotations.tiers import TierKind
from engine.study.store.study import create_study
from engine.study.store.tiers import Label, TierSpec
from tests.desktop_app.editor.annotator import Annotator


@pytest.fixture
def study(tmp_path):
    """Two recordings of ten seconds, and a shared, a rated and a point tier."""
    with create_study(tmp_path / "study") as study:
        for number in (1, 2):
            path = tmp_path / f"talk{number}.wav"
            soundfile.write(path, 0.1 * np.sin(np.arange(80_000) / (8 + number)), 8000)
            study.recordings.add(path, f"P{number}")
        labels = (Label("calm", "#0072b2"), Label("tense", "#e69f00"))
        study.tiers.add(TierSpec("words"))
        study.tiers.add(TierSpec("affect", labels=labels, rated=True))
        study.tiers.add(TierSpec("events", TierKind.POINT))
        yield study


@pytest.fixture
def visitor(window):
    """With no study open."""
    return Annotator(window)


@pytest.fixture
def user(study, visitor):
    visitor.open(study)
    return visitor
