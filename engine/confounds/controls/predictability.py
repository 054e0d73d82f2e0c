"""How well the embedding predicts each confound, beside how well it predicts the target."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.confound import Confound
from engine.confounds.controls.probe import Probe, agreement
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind

_PENALTY = 1.0


def predictability_table(
    model: ScoredCohort,
    room: ScoredCohort,
    embeddings: NDArray[np.floating],
    confounds: Sequence[Confound],
) -> pd.DataFrame:
    """The target's figure is the model's own. The confounds are probed on the room's folds."""
    rows = [
        _row("room", room, is_target=True),
        _row("embedding", model, is_target=True),
    ]
    for confound in confounds:
        known = confound.known()
        present = confound.take(known)
        kind = TargetKind.BINARY if len(present.groups) == 2 else TargetKind.CLASSES
        asked = replace(
            room.take(known),
            target=Target(confound.name, kind, present.groups),
            labels=present.codes.astype(float),
        )
        if len(present.groups) > 1:
            features = embeddings if known.all() else embeddings[known]
            asked = Probe(asked, features, _PENALTY, standardise=True).scored()
        rows.append(_row("embedding", asked, is_target=False))
    return pd.DataFrame(rows)


def _row(source: str, scored: ScoredCohort, *, is_target: bool) -> dict[str, object]:
    metric, figure = agreement(scored)
    names = {"source": source, "predicted": scored.target.name}
    return {**names, "is_target": is_target, "metric": metric, **asdict(figure)}
