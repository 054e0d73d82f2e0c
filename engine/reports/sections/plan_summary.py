"""What a plan comes to, in a sentence and three figures."""

from collections.abc import Iterator

from engine.confounds.planner import Plan
from engine.reports import wording
from engine.reports.document import Banner, Block, KeyFigure

_NEARLY_BALANCED = 0.55


def outlook(plan: Plan) -> Iterator[Block]:
    balanced = plan.c_auc < _NEARLY_BALANCED
    sentence = (
        f"A model that only recognised each person’s group would reach an AUC of {plan.c_auc:.2f} "
        "in this cohort, where chance is 0.50."
    )
    needed, crossed = plan.people_needed, plan.people_needed_cross_validated
    if needed is None or crossed is None:
        sentence += " No group has both cases and controls, so no model could be shown to do more."
    else:
        sentence += f" {_sufficiency(plan.people, needed, crossed)}"
    figures = [KeyFigure("Confounds alone (c-AUC)", wording.number(plan.c_auc), "0.5 is best")]
    figures += [
        KeyFigure(label, f"{people:,}", f"for an AUC of {plan.effect:g} in groups")
        for label, people in [
            ("People to test a finished model", needed),
            ("People to cross-validate", crossed),
        ]
        if people is not None
    ]
    headline = "The groups are well balanced" if balanced else "The groups give the condition away"
    yield Banner(headline, sentence, figures, balanced)


def _sufficiency(planned: float, to_test: int, to_cross_validate: int) -> str:
    people = f"Its {planned:,.0f} people are"
    if planned < to_test:
        return f"{people} too few to show the effect that you expect."
    if planned < to_cross_validate:
        return f"{people} enough to test a finished model, but too few to cross-validate."
    return f"{people} enough to show the effect that you expect."
