"""The map of a cohort's embeddings."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from engine.classifiers.protocol import Features
from engine.classifiers.recipe import Recipe, load_recipe
from engine.confounds.cells import cross
from engine.confounds.confound import Confound
from engine.confounds.embedding_map import EmbeddingMap, draw_map
from engine.errors import VoxlensError
from engine.evaluation.units import Indices, renumber
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.study.confound_columns import parse_specs, read_confounds
from engine.study.recordings import Columns
from engine.study.row_choice import Where, parse_where
from engine.workflows.listening.heard_cohort import HeardCohort, hear, read_recorded_cohort
from engine.workflows.stretches import identity_columns

_FEWEST_PEOPLE = 40
"""From here up a point is a person under one label: single short clips cluster by their words."""


def map_embeddings(
    table: PathLike,
    *,
    target: str,
    confounds: str | Sequence[str],
    within: Mapping[str, str] | None = None,
    recipe: PathLike | Recipe = "default",
    where: Where = (),
    positive: str | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> EmbeddingMap:
    """A UMAP of everyone, then within one sex, then within one age band too.

    `within`, such as {"sex": "female"}, picks the groups; otherwise they are the largest.
    """
    specs = parse_specs(confounds)
    check_mappable(specs)
    columns = Columns(file_column, speaker_column)
    named = [spec.column for spec in specs]
    read = read_recorded_cohort(table, columns, target, positive, named, where=parse_where(where))
    heard = hear(*read, load_recipe(recipe), False, progress)
    return map_of(heard, read_confounds(heard.cohort, specs)[0], within or {}, seed, progress)


def check_mappable(confounds: Sequence[object]) -> None:
    if not confounds:
        raise VoxlensError("A map needs a confound to colour by. Name one, such as --confound sex.")


def map_of(
    heard: HeardCohort,
    confounds: Sequence[Confound],
    asked: bool | Mapping[str, str],
    seed: int,
    progress: Progress,
) -> EmbeddingMap:
    """Of the encoder's own embeddings, with no baseline taken off. `asked` may name groups."""
    kept, target = heard.cohort.kept, heard.cohort.target
    speech = [heard.analyses[row].speech for row in kept]
    embeddings = np.array([each.weights @ each.embeddings for each in speech], dtype=np.float32)
    recordings = [heard.recordings[row] for row in kept]
    paths = [str(recording.path.absolute()) for recording in recordings]
    values = heard.cohort.labels[kept]
    if target.classes:
        labels = Confound(target.name, target.classes, values.astype(np.int64))
    else:
        labels = Confound.from_numbers(target.name, values)
    identities = identity_columns(recordings, timed=True).assign(path=paths)
    people = cross([labels, *confounds], len(kept)) * len(kept) + renumber(
        heard.cohort.speakers[kept]
    )
    rows = np.arange(len(kept))
    if len(set(people)) >= _FEWEST_PEOPLE:
        embeddings, rows = _typical(embeddings, renumber(people))
    confounds = [confound.take(rows) for confound in confounds]
    within = asked if isinstance(asked, Mapping) else {}
    return draw_map(
        embeddings, identities.iloc[rows], labels.take(rows), confounds, within, seed, progress
    )


def _typical(embeddings: Features, people: Indices) -> tuple[Features, Indices]:
    """Each person's mean, and their recording that is nearest to it."""
    means = pd.DataFrame(embeddings).groupby(people).mean().to_numpy()
    distances = pd.Series(np.linalg.norm(embeddings - means[people], axis=1))
    return means, distances.groupby(people).idxmin().to_numpy()
