"""The engine calls that the page's jobs make. Each imports its own, so start-up pays for none."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.progress import Progress

if TYPE_CHECKING:
    from engine.classifiers.model import Model
    from engine.live.baseline import Baseline
    from engine.protocols.protocol import Protocol
    from engine.study.store.attempts import Attempt
    from engine.study.store.study import Study
    from engine.workflows.models.sources import ModelSource
    from engine.workflows.protocol.summary import VisitSummary
    from engine.workflows.protocol.visit import Visit


class Overview(NamedTuple):
    shipped: list[str]
    participants: list[str]
    visits: list[tuple[Visit, VisitSummary]]
    """The latest first."""


def read_overview(study: Study, progress: Progress) -> Overview:
    from engine.protocols.loading import protocol_names
    from engine.workflows.protocol.summary import summarise_visit
    from engine.workflows.protocol.visit import visit_of

    runs = sorted(study.runs.all(), key=lambda run: run.consent.given, reverse=True)
    visits = [visit_of(study, run) for run in runs]
    return Overview(
        protocol_names(),
        [person.name for person in study.people.all()],
        [(visit, summarise_visit(study, visit)) for visit in visits],
    )


def read_protocol(source: str, progress: Progress) -> Protocol:
    from engine.protocols.loading import load_protocol

    return load_protocol(source)


def warm_up(progress: Progress) -> None:
    """So that the microphone check's findings need not wait for the worker's imports."""
    import engine.workflows.protocol.filing  # noqa: F401


def file(study: Study, take: Path, progress: Progress) -> Attempt:
    from engine.workflows.protocol.filing import file_take

    return file_take(study, take, progress)


def hear(model: Model, files: Sequence[Path], progress: Progress) -> Baseline:
    from engine.live.replay import hear_baseline

    return hear_baseline(model, [(file, None, None) for file in files])


def export_tables(study: Study, out: Path, model: ModelSource, progress: Progress) -> list[str]:
    from engine.workflows.models.library import open_model
    from engine.workflows.protocol.tables import tidy_tables

    return list(tidy_tables(study, out, open_model(model), progress).notes)
