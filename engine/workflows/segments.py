"""One recording's speech, segment by segment, for a person to look through."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.classifiers.model import Model, load_model
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.live.baseline import baseline_of
from engine.live.reading import check_gives_one_score
from engine.live.scoring import Score, score_speech
from engine.progress import Progress, ignore_progress
from engine.study.recordings import Recording
from engine.study.tables import Listing
from engine.workflows.listening.analysis import analyse_for
from engine.workflows.scoring import score_table
from engine.workflows.stretches import Stretch, by_window, identity_columns

IS_BASELINE = "This is part of the baseline, which is not scored."


def find_segments(
    path: PathLike,
    baseline: tuple[float, float] | None = None,
    model: PathLike | Model | None = None,
    listing: Listing | None = None,
    progress: Progress = ignore_progress,
    channel: int | None = None,
) -> pd.DataFrame:
    """start, end, score, reason and warning, with the seconds in `baseline` as the calm voice.

    A study's `listing` of the recording keeps it to the participant's turns.
    """
    if listing and listing.obstacle:
        raise VoxlensError(listing.obstacle)
    scorer = load_model(model)
    check_gives_one_score(scorer)
    recording = Recording(
        name=str(path), channel=channel, **(vars(listing) if listing else {"path": Path(path)})
    )
    first, last = baseline or (np.inf, np.inf)
    calm = [replace(recording, start=max(0, first), end=last)] if baseline else []
    whole, *calm_analyses = analyse_for(scorer, [recording, *calm], progress)
    reference = baseline_of([analysis.speech for analysis in calm_analyses])
    segments = by_window([Stretch(recording, whole)]) if len(whole.speech) else []
    times = identity_columns([each.recording for each in segments], timed=True)[["start", "end"]]
    mostly_baseline = ((times["start"] + times["end"]) / 2).between(first, last)
    scores = [
        Score(None, IS_BASELINE)
        if inside and not reference.obstacle
        else score_speech(scorer, segment.analysis.speech, reference)
        for segment, inside in zip(segments, mostly_baseline, strict=True)
    ]
    return times.join(score_table(scores, scorer.card.target))
