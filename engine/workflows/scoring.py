"""Scores as the columns of a table."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.evaluation.target import Target, TargetKind
from engine.live.scoring import Score


def score_table(scores: list[Score], target: Target) -> pd.DataFrame:
    shape = (len(target.classes),) if target.kind is TargetKind.CLASSES else ()
    values = np.full((len(scores), *shape), np.nan)
    for row, score in enumerate(scores):
        if score.value is not None:
            values[row] = score.value
    return score_columns(values, target).assign(
        reason=[score.reason for score in scores], warning=[score.warning for score in scores]
    )


def score_columns(values: NDArray[np.float64], target: Target) -> pd.DataFrame:
    """`score`, or beyond two classes a `score_<class>` for each and the likeliest."""
    if target.kind is not TargetKind.CLASSES:
        return pd.DataFrame({"score": values})
    likeliest = np.where(
        np.isnan(values[:, 0]), "", np.array(target.classes)[values.argmax(axis=1)]
    )
    columns = [f"score_{name}" for name in target.classes]
    return pd.DataFrame(values, columns=columns).assign(predicted=likeliest)
