"""Times group metrics with intervals beside fairlearn: python -m benchmarks.group_metrics"""

import argparse
import time

import numpy as np
from fairlearn.metrics import MetricFrame
from scipy.special import expit
from sklearn import metrics
from threadpoolctl import threadpool_limits

from engine.confounds.confound import Confound
from engine.confounds.groups import RESAMPLES, group_tables
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.units import Units

PEOPLE, GROUPS = 30_000, 24
# fairlearn is asked for three metrics, while Voxlens gives its usual seven and the gaps.
THEIR_METRICS = {
    "auc": metrics.roc_auc_score,
    "accuracy": lambda labels, scores: metrics.accuracy_score(labels, scores >= 0.5),
    "sensitivity": lambda labels, scores: metrics.recall_score(labels, scores >= 0.5),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fairlearn-resamples", type=int, default=RESAMPLES, help="fewer understates the ratio"
    )
    resamples = parser.parse_args().fairlearn_resamples
    random = np.random.default_rng(0)
    groups = random.integers(GROUPS, size=PEOPLE)
    labels = (random.random(PEOPLE) < 0.1 + groups / 80).astype(float)
    scores = expit(labels + groups / 24 + random.normal(size=PEOPLE) - 1)
    names = np.char.add("group ", groups.astype(str))

    with threadpool_limits(1):
        started = time.process_time()
        target = Target("condition", TargetKind.BINARY, ("control", "case"))
        people, folds = np.arange(PEOPLE).astype(str), np.zeros(PEOPLE, dtype=np.int64)
        units = Units.of_recordings(ScoredCohort(target, people, labels, folds, scores))
        ours, _ = group_tables(units, [Confound.from_categories("group", names)], held_out=True)
        our_seconds = time.process_time() - started

        started = time.process_time()
        theirs = MetricFrame(
            metrics=THEIR_METRICS,
            y_true=labels,
            y_pred=scores,
            sensitive_features=names,
            n_boot=resamples,
            ci_quantiles=[0.025, 0.975],
            random_state=0,
        )
        their_seconds = time.process_time() - started

    print(f"Voxlens:   {our_seconds:7.2f} s for {RESAMPLES} resamples")
    print(f"fairlearn: {their_seconds:7.2f} s for {resamples} resamples")
    print(f"Ratio:     {their_seconds / our_seconds:7.0f}")
    their_tables = zip(
        ("value", "low", "high"), (theirs.by_group, *theirs.by_group_ci), strict=True
    )
    for column, table in their_tables:
        difference = ours.pivot(index="group", columns="metric", values=column) - table
        print(f"Largest difference in {column}: {difference.abs().max(axis=None):.1e}")


if __name__ == "__main__":
    main()
