"""From a study recorded with a protocol to a tested model of the lab's own."""

from dataclasses import dataclass

from engine.classifiers.model import Model
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.study.store.study import Study

MODEL_FILE = "model.voxmodel"
FEWEST_PARTICIPANTS = 4


@dataclass(frozen=True)
class ProtocolTraining:
    model: Model
    """Its card's `trial` holds the figures on unseen speakers."""
    results: Results


def train_on_protocol(
    study: PathLike | Study,
    *,
    name: str | None = None,
    recipe: PathLike = "protocol",
    seed: int = 0,
    out: PathLike | None = None,
    pdf: bool = False,
    progress: Progress = ignore_progress,
) -> ProtocolTraining:
    """Train on each load task against its easy twin, and test that on unseen speakers.

    The study keeps the model and the report. The folder `out` gets both too, the model as
    `model.voxmodel`. In the window, this is the Models page's button "Train on the study".
    """
    raise NotImplementedError
