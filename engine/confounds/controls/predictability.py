"""How well the embedding predicts each confound, beside how well it predicts the target."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from engine.confounds.confound import Confound
from engine.confounds.controls.probe import Probe, unitless_figure
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.vectors import Matrix

_PENALTY = 1.0


def predictability_table(
    model: ScoredCohort,
    room: ScoredCohort,
    embeddings: Matrix,
    confounds: Sequence[Confound],
) -> pd.DataFrame:
    """The target's figure is the model's own. The confounds are probed on the room's folds."""
    rows = [
        _row("room", room, is_target=True),
        _row("embedding", model, is_target=True),
    ]
    probed = _probed(room, embeddings, confounds)
    return pd.DataFrame(rows + [_row("embedding", each, is_target=False) for each in probed])


def _probed(
    room: ScoredCohort, embeddings: Matrix, confounds: Sequence[Confound]
) -> list[ScoredCohort]:
    """Confounds that are known for the same rows and units share one regression."""
    probed, alike = [], defaultdict[bytes, dict[int, Probe]](dict)
    for place, confound in enumerate(confounds):
        known = confound.known()
        present = confound.take(known)
        kind = TargetKind.BINARY if len(present.groups) == 2 else TargetKind.CLASSES
        target = Target(confound.name, kind, present.groups)
        probed.append(replace(room.take(known), target=target, labels=present.codes.astype(float)))
        if len(present.groups) > 1:
            features = embeddings if known.all() else embeddings[known]
            probe = Probe(probed[-1], features, _PENALTY, standardise=True)
            alike[known.tobytes() + probe.units.tobytes()][place] = probe
    for probes in alike.values():
        outcomes = [probe.outcomes for probe in probes.values()]
        scores = next(iter(probes.values())).out_of_fold(np.hstack(outcomes))
        each = np.hsplit(scores, np.cumsum([own.shape[1] for own in outcomes[:-1]], dtype=int))
        for (place, probe), own in zip(probes.items(), each, strict=True):
            probed[place] = probe.scored(own)
    return probed


def _row(source: str, scored: ScoredCohort, *, is_target: bool) -> dict[str, object]:
    metric, figure = unitless_figure(scored)
    names = {"source": source, "predicted": scored.target.name}
    return {**names, "is_target": is_target, "metric": metric, **asdict(figure)}
