"""What a lab should know of a protocol that is valid, but weaker than it need be."""

from engine.protocols.protocol import Protocol
from engine.protocols.step import Condition, Kind


def cautions_about(protocol: Protocol) -> list[str]:
    conditions = [step.condition for step in protocol.steps]
    calm = conditions.index(Condition.BASELINE) if Condition.BASELINE in conditions else None
    cautions = {
        "It has no baseline, so a model that compares speech with the calm voice gives no score.": (
            calm is None
        ),
        "A load task comes before the baseline, which may then not be calm.": (
            Condition.LOAD in conditions[: calm or 0]
        ),
        "Twins are not counterbalanced, so load and easy are also early and late.": (
            protocol.tasks and not protocol.counterbalance.twins
        ),
        "It has no microphone check, so noise suppression and automatic gain go unnoticed.": (
            all(step.kind is not Kind.MICROPHONE_CHECK for step in protocol.steps)
        ),
    }
    return [caution for caution, applies in cautions.items() if applies]
