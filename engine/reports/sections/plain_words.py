"""The result for a reader with no statistics. It adds no figure of its own."""

import math
from collections.abc import Iterator

from engine.confounds.assessment import Outcome
from engine.confounds.cells import CROSSED
from engine.evaluation.target import TargetKind
from engine.reports.document import Block, Paragraph
from engine.reports.results import Results

_MODEST_P = 0.01
_TELLING_AUC = 0.6


def reading(results: Results) -> Iterator[Block]:
    if sentences := [*_ranking(results), *_meaning(results)]:
        yield Paragraph(" ".join(sentences))


def _ranking(results: Results) -> Iterator[str]:
    """The AUC and the c-AUC, as the shares of pairs that they are."""
    assessment = results.assessment
    if results.target.kind is not TargetKind.BINARY:
        return
    clauses = []
    if assessment.metrics and math.isfinite(auc := assessment.metrics["auc"].value):
        clauses.append(f"the model picks the first {_times(auc)}")
    if not assessment.cells.empty and math.isfinite(c_auc := assessment.benchmark["c_auc"].value):
        verb = "do so" if clauses else "pick the first"
        clauses.append(f"the confounds alone, with no speech, {verb} {_times(c_auc)}")
    if not clauses:
        return
    negative, positive = results.target.classes
    whom = "person" if assessment.unit == "speaker" else "recording"
    yield (
        f"Given one {whom} labelled “{positive}” and one labelled “{negative}”, "
        f"{', and '.join(clauses)}. Guessing gives 50."
    )
    if (combinations := assessment.combinations).empty:
        return
    alone = combinations[[CROSSED not in name for name in combinations["confounds"]]]
    if len(alone) > 1 and alone["c_auc"].max() >= _TELLING_AUC:
        yield f"The confound that gives most away is {alone['confounds'][alone['c_auc'].idxmax()]}."


def _meaning(results: Results) -> Iterator[str]:
    verdict, target = results.assessment.verdict, results.target.name
    if verdict.p_value is None or any(each.kind == "scores_reversed" for each in results.findings):
        return
    among = "Among people who are alike in the confounds, the scores"
    if verdict.outcome is Outcome.NOT_SHOWN:
        yield (
            f"{among} do not clearly follow {target}. Either the model hears only who is speaking, "
            "or this cohort is too small or too uneven to show more."
        )
        return
    yield f"{among} still follow {target}. Confounds that were not named are not ruled out."
    if verdict.p_value > _MODEST_P:
        yield (
            "The evidence is modest: a score that knows only the confounds passes in up to about "
            "one cohort in twenty, so confirm it in another."
        )


def _times(share: float) -> str:
    return f"{100 * share:.0f} times in 100"
