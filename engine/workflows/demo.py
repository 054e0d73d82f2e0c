"""A first report that needs no microphone and none of the user's data."""

from dataclasses import replace

from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.workflows.evaluating.evaluate import evaluate
from resources import RESOURCES

DEMO_TABLE = RESOURCES / "demo" / "cohort.csv"
DEMO_NOTICE = (
    "These voices are synthetic, and the confound is planted: the condition was assigned mostly by "
    "sex and a little by age, and has no effect on any voice. A model can score well here only by "
    "hearing who is speaking."
)


def evaluate_demo(progress: Progress = ignore_progress) -> Results:
    """Evaluate the default recipe on the bundled cohort, in which there is nothing to hear."""
    results = evaluate(
        DEMO_TABLE,
        target="condition",
        positive="case",
        confounds=["sex", "age=50"],
        progress=progress,
    )
    return replace(results, cohort="the synthetic demo", notices=(DEMO_NOTICE, *results.notices))
