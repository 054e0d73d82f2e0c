"""What a reader must see first: the verdict and the findings."""

from collections import defaultdict
from collections.abc import Iterator

from engine.confounds.assessment import Outcome
from engine.evaluation.estimate import Estimate
from engine.reports import wording
from engine.reports.document import Banner, Block, Facts, KeyFigure, Paragraph
from engine.reports.results import Results

_FINDING_TITLES = {
    "channel_predicts_target": "The room predicts the label",
    "common_voice": "One voice under many ids",
    "confound_shift": "Confounds shift between folds",
    "cut_off_audio": "Audio that is cut off",
    "duplicate_audio": "The same audio twice",
    "excluded_from_one_class": "One class lost the most rows",
    "recipe_costs_rows": "A recipe cost the others rows",
    "rows_passed_over": "Totals or notes left out",
    "same_voice_two_ids": "One voice under two ids",
    "scores_reversed": "The scores run the other way",
    "sheets_passed_over": "Sheets not read",
    "table_slip": "Possible slips in the table",
}
_MOST_OF_A_KIND = 5
_PART_ONLY = "These results may not hold for the whole cohort. "
_CAUTIONS = {
    "many_excluded": _PART_ONLY,
    "excluded_from_one_class": _PART_ONLY,
    "scores_reversed": "",
    "common_voice": "",
}


def cautions(results: Results) -> tuple[str, ...]:
    """What goes above everything else, since every figure may mislead without it."""
    return tuple(
        _CAUTIONS[finding.kind] + finding.message
        for finding in results.findings
        if finding.kind in _CAUTIONS
    )


def verdict(results: Results) -> Iterator[Block]:
    assessment = results.assessment
    shown = assessment.verdict.outcome is Outcome.BEYOND_CONFOUNDS
    if shown:
        headline = "The model goes beyond the confounds"
    elif not assessment.metrics:
        headline = "The benchmark that a model must beat"
    elif assessment.cells.empty:
        headline = "Not checked against confounds"
    else:
        headline = "Not shown to go beyond the confounds"
    yield Banner(headline, assessment.verdict.sentence, list(_key_figures(results)), shown)


def grounds(results: Results) -> Iterator[Block]:
    shown = results.assessment.verdict.outcome is Outcome.BEYOND_CONFOUNDS
    if results.assessment.verdict.p_value is not None:
        yield Paragraph(
            "A model can score well by recognising who is speaking. “Confounds alone” is the score "
            "of a benchmark that hears no speech and knows only each person’s group. A margin over "
            "it is not proof, so the verdict rests on the p-value, which asks whether the scores "
            "follow the label when the confounds are held fixed."
            + ("" if shown else " “Not shown” does not mean that there is nothing to hear.")
        )


def findings(results: Results) -> Iterator[Block]:
    messages = defaultdict(list)
    for finding in results.findings:
        messages[finding.kind].append(finding.message)
    items = []
    for kind, texts in messages.items():
        if len(texts) > _MOST_OF_A_KIND + 1:
            texts[_MOST_OF_A_KIND:] = [
                f"And {len(texts) - _MOST_OF_A_KIND:,} more of this kind, listed in results.json."
            ]
        title = _FINDING_TITLES.get(kind, kind.replace("_", " ").capitalize())
        items += [(title, texts[0]), *(("", text) for text in texts[1:])]
    yield Facts(items) if items else Paragraph("The checks that were run raised no findings.")


def _key_figures(results: Results) -> Iterator[KeyFigure]:
    assessment, key = results.assessment, wording.headline_metric(results.target)
    name = wording.metric_name(key)
    if key in assessment.metrics:
        yield _key_figure(f"Model ({name})", assessment.metrics[key])
    if f"c_{key}" in assessment.benchmark:
        yield _key_figure(
            f"{wording.benchmark_name(results)} (c-{name})", assessment.benchmark[f"c_{key}"]
        )
    if assessment.verdict.margin is not None:
        yield _key_figure("Model’s margin", assessment.verdict.margin, signed=True)
    if assessment.verdict.p_value is not None:
        p_value = wording.p_value(assessment.verdict.p_value)
        yield KeyFigure("Evidence (p-value)", p_value, "smaller is stronger")


def _key_figure(label: str, estimate: Estimate, *, signed: bool = False) -> KeyFigure:
    detail = wording.interval(estimate)
    return KeyFigure(
        label,
        wording.number(estimate.value, signed=signed),
        f"95%: {detail}" if estimate.low <= estimate.high else detail,
    )
