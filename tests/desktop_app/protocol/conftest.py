import pytest

from desktop_app.pages.protocol import sitting
from tests.desktop_app.protocol.assistant import Assistant


@pytest.fixture
def assistant(sound, window, tmp_path, answer_dialog, monkeypatch):
    monkeypatch.setattr(sitting, "LEAD_IN_S", 0)
    return Assistant(window, sound, tmp_path, answer_dialog)


@pytest.fixture
def broken_model(window, tmp_path):
    """No step may need the model, and without it a test is quicker."""
    (tmp_path / "broken.voxmodel").write_text("not a model")
    window.workspace.models.choose(tmp_path / "broken.voxmodel")
