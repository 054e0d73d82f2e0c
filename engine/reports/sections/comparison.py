"""Several recipes on the same folds: which is ahead, and whether that is shown."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import pandas as pd

from engine.confounds.assessment import Outcome
from engine.evaluation.metrics import METRICS
from engine.evaluation.paired import ERRORS
from engine.phrases import counted, in_words
from engine.reports import palette, wording
from engine.reports.charts.rows import Reference, draw_forest
from engine.reports.comparison_record import folder_of
from engine.reports.document import Banner, Block, Chart, Facts, Paragraph, Table
from engine.reports.results import Comparison, Results, Standing
from engine.reports.selection import MOST_ROWS

_MOST_NAMED = 4
_MOST_METRICS = 4


def outcome(results: Results) -> Iterator[Block]:
    if not (comparison := results.comparison):
        return
    best, *others = comparison.standings
    level = [each.recipe for each in others if not each.shown_worse]
    figure = wording.inline(best.results.assessment.metrics[comparison.metric])
    sentences = [f"Its {wording.metric_name(comparison.metric)} is {figure}."]
    if not others:
        headline = f"Only {best.recipe} could be run"
    elif not level:
        headline = f"{best.recipe} is shown to be better than the rest"
    elif len(level) == len(others):
        headline = f"{best.recipe} ranks first, but is not shown to be better than any other"
    else:
        headline = f"{best.recipe} ranks first, but is not shown to be better than every other"
        sentences.append(f"It is shown to beat {counted(len(others) - len(level), 'recipe')}.")
    if tied := [each.recipe for each in others if each.difference and not each.difference.value]:
        sentences.append(f"It ties with {in_words(tied, _MOST_NAMED)}.")
    if level := [name for name in level if name not in tied]:
        sentences.append(f"This cohort cannot tell it from {in_words(level, _MOST_NAMED)}.")
    if others:
        sentences.append("Its own figure is optimistic, since it was picked for being the best.")
    sound = best.results.assessment.verdict.outcome is Outcome.BEYOND_CONFOUNDS
    if not sound:
        sentences.append("It is not shown to go beyond the confounds.")
    yield Banner(headline, " ".join(sentences), (), bool(others) and sound and not (level or tied))


def cautions(results: Results) -> Iterator[Block]:
    if results.comparison and (items := caution_items(results.comparison)):
        yield Facts(items)


def caution_items(comparison: Comparison) -> list[tuple[str, str]]:
    """Recipes that failed for one reason share a line."""
    failed: dict[str, list[str]] = {}
    for recipe, error in comparison.failures.items():
        failed.setdefault(error, []).append(recipe)
    return [
        *(("Not ranked", f"{in_words(names)}: {error}") for error, names in failed.items()),
        *(("Rows lost", cost.message) for cost in comparison.costs),
    ]


def ranking(results: Results) -> Iterator[Block]:
    if not (comparison := results.comparison):
        return
    key = comparison.metric
    others = [name for name in METRICS[results.target.kind][:_MOST_METRICS] if name != key]
    others = others[: _MOST_METRICS - 1]
    header = ["Recipe", "Confounds", wording.metric_name(key), "Less the best"]
    yield Table(
        f"The recipes, ranked by {wording.metric_name(key)}, with 95% intervals.",
        [*header, *map(wording.metric_name, others)],
        [
            [
                f"{each.rank}. {each.recipe}\n{standing_in_words(each)}",
                _verdict(each),
                wording.value_over_interval(each.results.assessment.metrics[key]),
                wording.value_over_interval(each.difference),
                *(wording.value_over_interval(each.results.assessment.metrics[n]) for n in others),
            ]
            for each in comparison.standings
        ],
        text_columns=2,
        note="Differences are paired by speaker, and their intervals hold for all pairs at once. "
        "“Not shown worse” does not mean equal. Each confound verdict is of that recipe alone: "
        "among many, some may pass by luck.",
        links=[f"{folder_of(each)}/report.html" for each in comparison.standings],
    )


def side_by_side(results: Results) -> Iterator[Block]:
    if not (comparison := results.comparison) or not comparison.standings[1:]:
        return
    key, name = comparison.metric, wording.metric_name(comparison.metric)
    figures = [
        (each.recipe, each.results.assessment.metrics[key], palette.MODEL)
        for each in comparison.standings[:MOST_ROWS]
    ]
    if benchmark := results.assessment.benchmark.get(f"c_{key}"):
        figures.append((wording.benchmark_name(results), benchmark, palette.CONFOUNDS))
    rows = pd.DataFrame(
        {"label": label, "text": wording.inline(figure), "colour": colour, **asdict(figure)}
        for label, figure, colour in figures
    ).assign(heading="", hollow=False)
    chance = [Reference("Chance", 0.5, palette.CHANCE)] * (key == "auc")
    caption = (
        f"Each recipe’s {name} on the same speakers and folds, with 95% intervals. Intervals may "
        "overlap where the paired difference, below, is clear."
    )
    if len(comparison.standings) > MOST_ROWS:
        caption += f" Only the first {MOST_ROWS} are drawn."
    yield Chart("recipes", caption, partial(draw_forest, rows, name, chance))


def differences(results: Results) -> Iterator[Block]:
    if not (comparison := results.comparison) or not comparison.standings[1:]:
        return
    rows = difference_rows(comparison).head(MOST_ROWS).assign(heading="", colour=palette.MODEL)
    caption = "How far each recipe is behind the best. Hollow points are not shown to be worse."
    if len(rows) < len(comparison.standings) - 1:
        caption += f" Only the first {MOST_ROWS} are drawn."
    best = Reference(f"The best: {comparison.standings[0].recipe[:60]}", 0, palette.CHANCE)
    yield Chart("ranking", caption, partial(draw_forest, rows, difference_name(comparison), [best]))


def whose_report(results: Results) -> Iterator[Block]:
    if results.comparison:
        yield Paragraph(f"The rest of this report is of {results.comparison.standings[0].recipe}.")


def method(comparison: Comparison) -> str:
    best, *others = comparison.standings
    own = set(_sentences(best.results.scoring))
    contrasts = [
        f" For {each.recipe}, instead: {' '.join(differing)}"
        for each in others[:_MOST_NAMED]
        if (differing := [text for text in _sentences(each.results.scoring) if text not in own])
    ]
    return (
        f"We ranked {counted(len(comparison.standings), 'recipe')} by "
        f"{wording.metric_name(comparison.metric)} on the same rows and folds, and describe the "
        f"first ({best.recipe}), whose figures are not corrected for that choice. Differences "
        "from it were jackknifed with each speaker left out of both recipes at once, and their "
        "intervals were made simultaneous over all pairs with the studentised range."
    ) + "".join(contrasts)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z])", text)


def difference_rows(comparison: Comparison) -> pd.DataFrame:
    return pd.DataFrame(
        {"label": each.recipe, "hollow": not each.shown_worse}
        | {"text": wording.inline(each.difference), **asdict(each.difference)}
        for each in comparison.standings
        if each.difference
    )


def difference_name(comparison: Comparison) -> str:
    side = "above" if comparison.metric in ERRORS else "below"
    return f"{wording.metric_name(comparison.metric)} less the best’s ({side} 0 is worse)"


def standing_in_words(standing: Standing) -> str:
    if standing.difference is None:
        return "ranked first"
    return "shown worse" if standing.shown_worse else "not shown worse"


def _verdict(standing: Standing) -> str:
    assessment = standing.results.assessment
    if assessment.cells.empty:
        return "Not checked"
    verdict = assessment.verdict
    words = "Beyond them" if verdict.outcome is Outcome.BEYOND_CONFOUNDS else "Not shown"
    if verdict.p_value is None:
        return f"{words}\nnot testable"
    return f"{words}\np = {wording.p_value(verdict.p_value)}".replace("= <", "<")
