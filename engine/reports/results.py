"""Everything that an evaluation, an audit or a plan found."""

from dataclasses import dataclass, field

import pandas as pd

from engine.confounds.assessment import Assessment
from engine.confounds.controls.outcome import Controls
from engine.confounds.embedding_map import EmbeddingMap
from engine.confounds.planner import Plan
from engine.evaluation.estimate import Estimate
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


NO_REMEDY = "none"


@dataclass(frozen=True)
class Remedies:
    figures: pd.DataFrame
    """A row for each remedy and metric, NO_REMEDY first: remedy, speakers, recordings, metric,
    value, low, high, benchmark (of the headline metric) and note."""
    weights: pd.DataFrame
    """A row a recording, for use in other tools: row, speaker, reweight, match (1 if kept)."""
    retrained: bool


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
    remedies: Remedies | None = None
    embedding_map: EmbeddingMap | None = None
    comparison: "Comparison | None" = None
    """Where these are the results of the top-ranked of several recipes."""


@dataclass(frozen=True)
class Standing:
    rank: int
    recipe: str
    results: Results
    difference: Estimate | None
    """Its figure less the best's, in an interval that holds for all pairs. The best has none."""

    @property
    def shown_worse(self) -> bool:
        gap = self.difference
        return gap is not None and (gap.low > 0 or gap.high < 0)


@dataclass(frozen=True)
class Comparison:
    metric: str
    standings: tuple[Standing, ...]
    """The best first."""
    pairs: pd.DataFrame
    """For a pair that was chosen beforehand: recipe, less, metric, value, low, high."""
    failures: dict[str, str]
    """Why each recipe that is not ranked could not be run."""
    costs: tuple[Finding, ...]
    """Of recipes that cost the others many rows."""


@dataclass(frozen=True)
class PlanResults:
    name: str
    plan: Plan
    notices: tuple[str, ...] = ()
