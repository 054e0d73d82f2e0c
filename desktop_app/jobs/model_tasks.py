"""The engine calls that jobs make on models and their encoders, under the same rules as `tasks`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import VoxlensError
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.classifiers.model import Card, Model
    from engine.reports.document import Block, KeyFigure
    from engine.study.store.study import Study
    from engine.workflows.models.sources import ListedModel, ModelSource
    from engine.workflows.protocol.training import ProtocolTraining
    from engine.workflows.weights import WeightsEntry


class CardWords(NamedTuple):
    card: Card
    headline: str
    figures: list[KeyFigure]
    blocks: list[Block]


class ReadModel(NamedTuple):
    listed: ListedModel
    words: CardWords | None = None
    unready: Sequence[WeightsEntry] = ()
    problem: str = ""
    """Why there are no words."""


class Comparison(NamedTuple):
    obstacle: str
    """Why the figures cannot be compared, or nothing."""
    blocks: list[Block]


def list_models(study: Path | None, progress: Progress) -> list[ListedModel]:
    from engine.workflows.models.library import list_models

    return list_models(study)


def open_model(source: ModelSource, progress: Progress) -> tuple[Model, list[WeightsEntry]]:
    from engine.workflows.models.library import open_model

    model = open_model(source)
    return model, _unready(model.card)


def _unready(card: Card) -> list[WeightsEntry]:
    from engine.workflows.weights import describe_weights

    return [each for each in map(describe_weights, card.recipe.encoder_names) if not each.ready]


def list_weights(progress: Progress) -> list[WeightsEntry]:
    from engine.workflows.weights import list_weights

    return list_weights()


def get_weights(name: str, local: Path | None, progress: Progress) -> None:
    from engine.workflows.weights import add_weights, fetch_weights

    if local:
        add_weights(name, local, progress)
    else:
        fetch_weights(name, progress)


def word_card(card: Card, progress: Progress) -> CardWords:
    from engine.reports.sections.model_card import card_blocks, headline, key_figures

    figures = key_figures(card.trial) if card.trial else []
    return CardWords(card, headline(card), figures, list(card_blocks(card)))


def read_models(models: Sequence[ListedModel], progress: Progress) -> list[ReadModel]:
    from engine.workflows.models.library import open_model

    def read(listed: ListedModel) -> ReadModel:
        try:
            card = open_model(listed.source, even_outdated=True).card
            return ReadModel(listed, word_card(card, progress), _unready(card))
        except VoxlensError as error:
            return ReadModel(listed, problem=str(error))

    return [read(each) for each in models]


def compare_cards(cards: Mapping[str, Card], progress: Progress) -> Comparison:
    from engine.reports.sections.model_card import cards_side_by_side, why_not_comparable

    obstacle = why_not_comparable([card.trial for card in cards.values()])
    return Comparison(obstacle, list(cards_side_by_side(cards)))


def compare_on_cohort(
    sources: Mapping[str, ModelSource], table: Path, options: dict[str, Any], progress: Progress
) -> Comparison:
    from engine.reports.sections.model_card import trials_side_by_side, why_not_comparable
    from engine.workflows.models.comparison import try_models
    from engine.workflows.models.library import open_model

    models = {name: open_model(source) for name, source in sources.items()}
    trials = try_models(models, table, **options, progress=progress)
    known = [None if isinstance(each, VoxlensError) else each for each in trials.values()]
    cards = {name: model.card for name, model in models.items()}
    blocks = list(trials_side_by_side(table.name, cards, trials))
    return Comparison(why_not_comparable(known) if any(known) else "None could be tested.", blocks)


def import_models(
    paths: Sequence[Path], progress: Progress
) -> tuple[list[Path], list[VoxlensError]]:
    """One bad file does not keep out the others."""
    from engine.workflows.models.library import import_model

    copies, faults = [], []
    for path in paths:
        try:
            copies.append(import_model(path))
        except VoxlensError as error:
            faults.append(error)
    return copies, faults


def export_model(source: ModelSource, path: Path, progress: Progress) -> Path:
    from engine.workflows.models.library import export_model

    export_model(source, path)
    return path


def remove_model(path: Path, progress: Progress) -> None:
    from engine.workflows.models.library import remove_model

    remove_model(path)


def train(study: Study, progress: Progress) -> ProtocolTraining:
    from engine.workflows.protocol.training import train_on_protocol

    return train_on_protocol(study, progress=progress)
