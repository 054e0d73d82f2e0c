"""How a network is trained. The defaults are the stress paper's."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.classifiers.protocol import Settings
from engine.classifiers.search import Choices, InnerFolds, choices_in_words, values_of

Epochs = Annotated[int, Field(ge=1, le=10_000)]
WeightDecay = Annotated[float, Field(ge=0, le=1)]


class Schedule(Settings):
    learning_rate: Choices = (3.2e-3, 1e-3, 3.2e-4, 1e-4, 3.2e-5)
    epochs: Epochs = 300
    patience: Annotated[int, Field(ge=0, le=10_000)] = 30
    """Epochs without gain before it stops. With 0, no speakers are held out and all are run."""
    monitor: Literal["recall", "loss"] = "recall"
    """By which the epoch and the rate are chosen. For an amount it is the squared error."""
    inner_folds: InnerFolds = 5
    """One part in this many of the training speakers is held out."""
    batch: Annotated[int, Field(ge=4, le=65_536)] = 128
    weight_decay: WeightDecay = 1e-4

    @model_validator(mode="after")
    def _can_choose(self) -> Self:
        if not self.patience and len(values_of(self.learning_rate)) > 1:
            raise ValueError("with a patience of 0, give one learning_rate")
        return self

    def _schedule_in_words(self) -> str:
        epochs = f"{self.epochs} epochs"
        if self.patience:
            epochs = f"the best of up to {epochs} on held-out training speakers"
        return f"Adam, learning rate {choices_in_words(self.learning_rate)}, {epochs}"
