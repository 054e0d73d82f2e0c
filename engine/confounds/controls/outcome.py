"""What the controls found: the one object that the report and the window draw."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Controls:
    """A table with nothing to say has its columns and no rows."""

    predictability: pd.DataFrame
    """How well one thing predicts another in speakers it has not heard: source (room or
    embedding), predicted (the target's name or a confound's), is_target, metric (auc, or ccc for a
    numeric target), value, low, high. The figures are NaN where there is too little to say. The
    embedding's figure for the target is the model's own."""
    room_p_value: float | None
    """One-sided, that the room predicts the target. None where no test could be run."""
    room_adjusted: bool
    """Whether the verdict took the room as one more confound."""
    noise_floors: pd.DataFrame
    """The median spectrum of the pauses in each class, or in each half of a numeric target: group,
    hz (a band's centre), level_db (below full scale)."""
    copies: pd.DataFrame
    """A row for each recording that has a copy: set (from 1, shared by copies of one another), row
    (as a spreadsheet numbers it), file, speaker, label, left_out."""
    same_voices: pd.DataFrame
    """A row for each pair of ids that sound like one person: speaker, other, similarity."""
    method: str
    """The controls that were run, worded for a paper's methods section."""
