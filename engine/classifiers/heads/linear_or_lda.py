"""The `linear` head, except beyond two classes, where discriminant analysis does better."""

from engine.classifiers.heads.lda import LdaHead
from engine.classifiers.heads.linear import LinearHead
from engine.classifiers.protocol import Parameters
from engine.classifiers.training import Training
from engine.evaluation.target import Target, TargetKind


class LinearOrLdaHead(LinearHead):
    """Both give slopes and intercepts, so scoring is the same."""

    name: str = "linear-or-lda"

    def describe(self, target: Target) -> str:
        if target.kind is TargetKind.CLASSES:
            return LdaHead().describe(target)
        return super().describe(target)

    def learn(self, training: Training) -> Parameters:
        if training.target.kind is TargetKind.CLASSES:
            return LdaHead().learn(training)
        return super().learn(training)
