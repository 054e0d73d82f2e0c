"""The tiers and columns in which a protocol's takes are labelled."""

from engine.annotations.tiers import TierKind
from engine.study.store.tiers import Label, TierSpec

STEP, CONDITION, MARKERS, LOST_SAMPLES = "step", "condition", "markers", "lost samples"
TASK, POSITION = "task", "position"
"""Recording columns: the twins' shared name, and the step's place in its visit, from 1."""
BASELINE_LABEL = "baseline"
"""A segment with this label is the speaker's calm reference, not a class."""

CONDITION_TIER = TierSpec(
    CONDITION,
    labels=(Label("load", "#d55e00"), Label("easy", "#0072b2"), Label(BASELINE_LABEL, "#009e73")),
)
STEP_TIER = TierSpec(STEP)
MARKER_TIER = TierSpec(MARKERS, TierKind.POINT)
GAP_TIER = TierSpec(LOST_SAMPLES)
