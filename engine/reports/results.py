"""Everything that an evaluation or an audit found."""

from dataclasses import dataclass, field

import pandas as pd

from engine.confounds.assessment import Assessment
from engine.confounds.controls.outcome import Controls
from engine.evaluation.target import Target
from engine.findings import Finding


@dataclass(frozen=True)
class Counts:
    speakers: int
    recordings: int
    excluded: int


@dataclass(frozen=True)
class Provenance:
    """What it takes to get the same numbers again."""

    versions: dict[str, str]
    seed: int
    data_sha256: str
    settings: dict[str, str]
    """The options as given, such as target, confounds, recipe and folds."""


@dataclass(frozen=True)
class Results:
    cohort: str
    """The table's name, without its folder: reports get passed on."""
    target: Target
    assessment: Assessment
    findings: tuple[Finding, ...]
    """All of them, the assessment's included, most serious first."""
    counts: Counts
    exclusions: pd.DataFrame
    """The rows left out: row (as a spreadsheet numbers it), file, speaker, reason."""
    scoring: str
    """How the scores were made, worded for a paper's methods section."""
    provenance: Provenance
    notices: tuple[str, ...] = ()
    """Shown beside every figure: that a model learnt from acted emotion, that data is synthetic."""
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Of an evaluation, a row a recording: file, speaker, fold, the target, the confounds, score
    (or one `score_<class>` a class, and `predicted`) and reason."""
    controls: Controls | None = None
    """Of an evaluation. An audit has no audio to check."""
