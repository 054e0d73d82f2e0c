"""A model's card in plain words, alone or beside others."""

import math
from collections.abc import Iterator, Mapping, Sequence

from engine.classifiers.model import Card
from engine.classifiers.trial import Figures, Trial
from engine.errors import VoxlensError
from engine.evaluation.estimate import Estimate
from engine.evaluation.target import Target, TargetKind
from engine.phrases import counted, in_words
from engine.reports import wording
from engine.reports.document import Block, Facts, KeyFigure, Paragraph, Table

UNTESTED = "Its card holds no figures on unseen speakers."
_KEY_METRICS = ("uar", "auc", "sensitivity", "specificity", "rmse", "mae", "ccc")
_PLAIN_NAMES = {
    "uar": "Found, on average (UAR)",
    "auc": "Ranked rightly (AUC)",
    "sensitivity": "Positives found",
    "specificity": "Negatives cleared",
    "rmse": "Typical error (RMSE)",
    "mae": "Mean error (MAE)",
    "ccc": "Agreement (CCC)",
}


def headline(card: Card) -> str:
    """The one figure for a list of models, over its interval."""
    figures = card.trial.figures if card.trial else {}
    key = next(iter(_shown([figures])), None)
    return f"{wording.metric_name(key)} {_cell(figures, key)}" if key else wording.UNKNOWN


def key_figures(trial: Trial) -> list[KeyFigure]:
    estimates = {key: _estimate(trial.figures, key) for key in _shown([trial.figures])}
    return [
        KeyFigure(_PLAIN_NAMES[key], wording.number(each.value), wording.interval(each))
        for key, each in estimates.items()
    ]


def card_blocks(card: Card) -> Iterator[Block]:
    trial = card.trial
    if obstacle := card.recipe.live_obstacle:
        yield Facts([("Not for live use", obstacle)])
    if caution := card.recipe.sharing_caution:
        yield Facts([("Before you share it", caution)])
    if trial:
        tested = f"{trial.method}, {counted(trial.speakers, 'speaker')}. Intervals are 95%."
        verdict = [("Confounds", trial.verdict)] if trial.verdict else []
        yield Facts([("Tested by", tested), *verdict])
    else:
        yield Paragraph(f"{UNTESTED} To get some, test it on a cohort under Compare.")
    if trial and trial.tasks:
        keys = _shown(list(trial.tasks.values()))
        yield Table(
            "Each task against its easy twin, on unseen speakers",
            ["Task", *map(wording.metric_name, keys)],
            [[task, *(_cell(own, key) for key in keys)] for task, own in trial.tasks.items()],
        )
    left_out = [f"{counted(count, 'row')}: {reason}" for reason, count in card.excluded.items()]
    yield Facts(
        [
            *_facts(card).items(),
            *([("Recipe", card.recipe.description)] if card.recipe.description else []),
            *([("Left out", "\n".join(left_out))] if left_out else []),
            ("Made with", f"Voxlens {card.voxlens_version}"),
        ]
    )


def cards_side_by_side(cards: Mapping[str, Card]) -> Iterator[Block]:
    trials = {name: card.trial or UNTESTED for name, card in cards.items()}
    yield from _trial_table("Each model’s own figures on unseen speakers", cards, trials)
    facts = [_facts(card) for card in cards.values()]
    rows = [[term, *(own[term] for own in facts)] for term in facts[0]]
    yield Table("The cards", ["", *cards], rows)


def trials_side_by_side(
    cohort: str, cards: Mapping[str, Card], trials: Mapping[str, Trial | VoxlensError]
) -> Iterator[Block]:
    outcomes = {
        name: each if isinstance(each, Trial) else f"It could not be tested. {each}"
        for name, each in trials.items()
    }
    yield from _trial_table(f"Tested on {cohort}", cards, outcomes)


def why_not_comparable(trials: Sequence[Trial | None]) -> str:
    """Nothing where the figures come from the same recordings and labels, tested the same way."""
    known = [each for each in trials if each]
    if len(trials) > max(1, len(known)):
        return "Not every model has figures."
    if len(known) > 1 and len({each.data_sha256 or id(each) for each in known}) > 1:
        return "The figures come from different recordings or labels."
    if len({each.method for each in known}) > 1:
        return "The models were tested in different ways."
    return ""


def _trial_table(
    caption: str, cards: Mapping[str, Card], outcomes: Mapping[str, Trial | str]
) -> Iterator[Block]:
    """A model with no trial has the reason in its place."""
    trials = [each if isinstance(each, Trial) else None for each in outcomes.values()]
    figures = [trial.figures if trial else {} for trial in trials]
    rows = [[_PLAIN_NAMES[key], *(_cell(own, key) for own in figures)] for key in _shown(figures)]
    if rows:
        speakers = (f"{trial.speakers:,}" if trial else wording.UNKNOWN for trial in trials)
        yield Table(caption, ["", *outcomes], [*rows, ["Speakers", *speakers]])
    yield Facts(
        [(name, f"{cards[name].notice}\n{_remarks(each)}") for name, each in outcomes.items()]
    )


def _remarks(outcome: Trial | str) -> str:
    if isinstance(outcome, str):
        return outcome
    return " ".join(filter(None, [f"{outcome.method}.", outcome.verdict, *outcome.cautions]))


def _facts(card: Card) -> dict[str, str]:
    recipe, windows = card.recipe, card.recipe.windows
    heard = "whole recordings" if windows.cut == "whole" else f"windows of {windows.seconds:g} s"
    people = f"{counted(card.recordings, 'recording')} of {counted(card.speakers, 'speaker')}"
    return {
        "Scores": _prediction(card.target),
        "Needs": "A calm baseline from the same person, microphone and room."
        if card.needs_baseline
        else "No baseline.",
        "Learnt from": f"{people}, in {in_words(card.cohorts)}.",
        "Method": f"{in_words(recipe.encoder_names)} on {heard}, with the {recipe.head.name} head.",
    }


def _prediction(target: Target) -> str:
    if target.kind is TargetKind.NUMBER:
        return f"{target.name}, as an amount."
    if target.kind is TargetKind.CLASSES:
        return f"{target.name}, as one of {in_words(target.classes)}."
    if target.classes == ("0", "1"):
        return f"{target.name}, from 0 to 1. From 0.5 up it counts as raised."
    negative, positive = target.classes
    return f"{target.name}, from 0 to 1. From 0.5 up it says “{positive}”, and below “{negative}”."


def _shown(figures: Sequence[Figures]) -> list[str]:
    return [key for key in _KEY_METRICS if any(key in own for own in figures)]


def _estimate(figures: Figures, key: str) -> Estimate:
    numbers = figures.get(key, (None, None, None))
    return Estimate(*(math.nan if each is None else each for each in numbers))


def _cell(figures: Figures, key: str) -> str:
    return wording.value_over_interval(_estimate(figures, key))
