"""What the person labelling may see and change. Everything on the page passes through here."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.annotations.tiers import Segment
from engine.study.store.annotations import Layer
from engine.study.store.study import Study
from engine.study.store.tiers import FINAL, TierSpec
from engine.text import folded

SCORE_TIER = "model score"
SCORE_PREFIX = "model: "
"""A score stays the model's opinion after someone accepts it, or renames its tier."""


@dataclass(frozen=True)
class Sight:
    study: Study
    rater: str

    def tiers(self) -> list[TierSpec]:
        return [tier for tier in self.study.tiers.all() if not self.hides_tier(tier.name)]

    def layer(self, recording: int, tier: TierSpec) -> Layer:
        return Layer(recording, tier.name, self.rater if tier.rated else FINAL)

    def segments(self, layer: Layer) -> list[Segment]:
        return [each for each in self.study.annotations.segments(layer) if self._shows(each)]

    def among(self, found: Iterable[tuple[Layer, Segment]]) -> list[tuple[Layer, Segment]]:
        """Of what the study found for this rater."""
        return [
            (layer, each)
            for layer, each in found
            if self._shows(each) and not self.hides_tier(layer.tier)
        ]

    def may_edit(self, tier: TierSpec) -> bool:
        """What a rater wrote in a shared tier, the other raters would read."""
        return self.study.writable and (tier.rated or not self.rater)

    def hides_tier(self, name: str) -> bool:
        return bool(self.rater) and folded(name) == SCORE_TIER

    def _shows(self, segment: Segment) -> bool:
        return not (self.rater and (segment.machine or segment.label.startswith(SCORE_PREFIX)))
