"""The automatic tiers as tasks for the worker process. Nothing here may import Qt."""

from pathlib import Path
from typing import Any

from engine.annotations.tiers import SPEECH, TRANSCRIPT, TURNS, Tier
from engine.progress import Progress


def find_tier(
    name: str, path: Path, options: dict[str, Any], prefix: str, progress: Progress
) -> Tier:
    from engine.workflows.annotation import automatic_tiers

    finders: dict[str, Any] = {
        SPEECH: automatic_tiers.speech_tier,
        TURNS: automatic_tiers.turns_tier,
        TRANSCRIPT: automatic_tiers.transcript_tier,
    }

    def report(stage: str, done: int, total: int) -> None:
        progress(prefix + stage, done, total)

    found: Tier = finders[name](path, **options, progress=report)
    return found
