"""What to do about the confounds, and what came of doing it."""

from collections.abc import Iterator

from engine.confounds.remedies import Remedy
from engine.evaluation.estimate import Estimate
from engine.evaluation.target import TargetKind
from engine.phrases import counted
from engine.reports import wording
from engine.reports.document import Block, Facts, Paragraph, Table
from engine.reports.results import Results

_MEANINGS = {
    Remedy.REWEIGHT: "Everyone is weighted so that each cell has the same mix of classes. Cells "
    "that lack a class are left out.",
    Remedy.MATCH: "Each cell keeps equally many of each class, as close as possible in any numeric "
    "confound.",
    Remedy.REMOVE: "What the confounds predict of each feature is subtracted, as learnt in each "
    "training fold. Where the label follows the confounds, this removes some real signal too.",
}
_CONFOUNDED = 0.6


def offer(results: Results) -> Iterator[Block]:
    """Only where the confounds alone do well enough for a remedy to matter."""
    benchmark = results.assessment.benchmark.get("c_auc")
    if results.remedies or not results.assessment.metrics or not benchmark:
        return
    if benchmark.value >= _CONFOUNDED:
        yield Paragraph(
            "The confounds predict the label in this cohort. To see what is left of the model’s "
            "figures without their help, press “Try the remedies” (or add --remedy all): "
            "reweighting, a matched subset and, where a model is trained, removing the confounds "
            "from its features."
            + " To see whom to recruit, press “Plan the next cohort” (or give tables/plan.csv to "
            "voxlens plan)." * (not results.assessment.census.empty)
        )


def before_and_after(results: Results) -> Iterator[Block]:
    if results.remedies is None:
        return
    figures = results.remedies.figures
    rows = []
    for name, own in figures.groupby("remedy", sort=False):
        first = own.iloc[0]
        estimates = [Estimate.in_row(row) for row in own.itertuples()]
        size = f"{first['speakers']:,}"
        if results.counts.recordings > results.counts.speakers:
            size += f"\n{counted(first['recordings'], 'recording')}"
        rows.append(
            [
                wording.REMEDY_NAMES[name],
                size,
                *map(wording.value_over_interval, estimates),
                wording.number(first["benchmark"]),
            ]
        )
    metrics = [wording.metric_name(key) for key in figures["metric"].unique()]
    notes = [
        "The model was trained again for each remedy, on the same folds."
        if results.remedies.retrained
        else "The scores are unchanged: only who counts, and how much, differs.",
        "The last column takes rates from the very people counted, with no folds, so it is a "
        "little kinder to the confounds than the benchmark above.",
        "The target’s thirds stand in for classes." * (results.target.kind is TargetKind.NUMBER),
        *figures["note"].unique(),
    ]
    yield Paragraph(
        "Each remedy takes the confounds’ help away. A model that hears the condition keeps most "
        "of its figures, and one that hears only the confounds falls to about the last column."
    )
    yield Table(
        "The figures before and after each remedy, with 95% intervals.",
        ["Remedy", "Speakers", *metrics, f"Confounds alone ({metrics[0]})"],
        rows,
        note=" ".join(filter(None, notes)),
    )
    tried = [remedy for remedy in Remedy if remedy in set(figures["remedy"])]
    yield Facts([(wording.REMEDY_NAMES[remedy], _MEANINGS[remedy]) for remedy in tried])
