import pytest

from engine.study.store.study import create_study
from engine.workflows.protocol.visit import begin_visit
from tests.protocols.sittings import brief


@pytest.fixture
def study(tmp_path):
    with create_study(tmp_path / "study") as opened:
        yield opened


@pytest.fixture
def visit(study):
    return begin_visit(study, brief(), "Zelda-71", "day 1", consent_by="Quillon")
