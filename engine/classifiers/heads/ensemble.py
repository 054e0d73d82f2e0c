"""The mean of several heads' outputs."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field, SerializeAsAny, field_validator

from engine.classifiers.frames import Frames
from engine.classifiers.heads.members import SINGLE_HEADS
from engine.classifiers.layout import Layout
from engine.classifiers.protocol import Features, Head, Parameters, Settings, named_head
from engine.classifiers.training import Training
from engine.evaluation.target import Target
from engine.evaluation.units import Floats


class Member(Settings):
    head: SerializeAsAny[Head]
    encoder: Annotated[int, Field(ge=1)] | None = None
    """The place in the recipe, from 1, of the only encoder that it sees."""
    weight: Annotated[float, Field(gt=0, le=1000)] = 1.0

    @field_validator("head", mode="before")
    @classmethod
    def _named(cls, settings: Any) -> Head:
        return named_head(settings, SINGLE_HEADS)

    def view(self, features: Features | Frames, layout: Layout) -> tuple[Features | Frames, Layout]:
        if self.encoder is None:
            return features, layout
        columns = layout.columns[self.encoder - 1]
        own = features.columns(columns) if isinstance(features, Frames) else features[:, columns]
        return own, replace(layout, widths=(layout.widths[self.encoder - 1],))

    def describe(self, target: Target) -> str:
        words = self.head.describe(target)
        # An acronym keeps its capital.
        words = words if words[1].isupper() else words[0].lower() + words[1:]
        words += f" on encoder {self.encoder}" if self.encoder else ""
        return words + (f" with weight {self.weight:g}" if self.weight != 1 else "")


class EnsembleHead(Head):
    name: str = "ensemble"
    members: Annotated[tuple[Member, ...], Field(min_length=1, max_length=32)]

    @field_validator("members")
    @classmethod
    def _one_kind_of_features(cls, members: tuple[Member, ...]) -> tuple[Member, ...]:
        if len({member.head.framewise for member in members}) > 1:
            raise ValueError("a transformer reads frames, so it can join only other transformers")
        return members

    @property
    def framewise(self) -> bool:
        return self.members[0].head.framewise

    @property
    def keeps_embeddings(self) -> bool:
        return any(member.head.keeps_embeddings for member in self.members)

    def check_encoders(self, count: int) -> None:
        last = max(member.encoder or 1 for member in self.members)
        if last > count:
            raise ValueError(f"a member asks for encoder {last}, but the recipe names {count}")

    def describe(self, target: Target) -> str:
        members = "; ".join(member.describe(target) for member in self.members)
        return f"An averaging ensemble [{members}]"

    def learn(self, training: Training) -> Parameters:
        parameters: Parameters = {}
        every = training.features if isinstance(training.features, Frames) else training.pooled
        for place, member in enumerate(self.members):
            features, layout = member.view(every, training.layout)
            own = replace(training, features=features, layout=layout, seed=training.seed + place)
            parameters |= {f"{place}.{name}": part for name, part in member.head.learn(own).items()}
        return parameters

    def outputs(
        self, parameters: Parameters, features: Features | Frames, target: Target, layout: Layout
    ) -> Floats:
        outputs = []
        for place, member in enumerate(self.members):
            prefix = f"{place}."
            own = {
                name.removeprefix(prefix): array
                for name, array in parameters.items()
                if name.startswith(prefix)
            }
            seen, own_layout = member.view(features, layout)
            outputs.append(member.head.outputs(own, seen, target, own_layout))
        return np.average(outputs, axis=0, weights=[member.weight for member in self.members])
