"""Keeping out of a test the speakers whom a model, or a fine-tuned encoder, has learnt from."""

from collections.abc import Sequence

import numpy as np

from engine.classifiers.model import Model, Scorer, file_marks, recipe_of
from engine.encoders.protocol import heard_by
from engine.files import PathLike
from engine.progress import Progress
from engine.study.cohort import Cohort
from engine.study.recordings import recordings_in
from engine.study.study_tables import read_table_or_study
from engine.study.tables import Table
from engine.text import folded
from engine.workflows.listening.checksums import file_checksums

HEARD_IN_TRAINING = "The model was trained on this speaker."
HEARD_IN_FINE_TUNING = "The encoder was fine-tuned on this speaker."


def without_heard_speakers(
    cohort: Cohort, source: PathLike | Table, scorers: Sequence[Scorer], progress: Progress
) -> Cohort:
    """Known by any of their files in `source`, also one that is unlabelled or was not chosen."""
    models = [each for each in scorers if isinstance(each, Model)]
    encoders = [encoder for each in scorers for encoder in recipe_of(each).find_encoders()]
    learnt = [(HEARD_IN_TRAINING, model.heard) for model in models]
    learnt += [(HEARD_IN_FINE_TUNING, heard_by(each)) for each in encoders]
    if not any(len(marks) for _, marks in learnt):
        return cohort
    columns = cohort.columns
    table = read_table_or_study(source, [columns.file, columns.speaker], cohort.target.name)
    recordings = recordings_in(table, columns)
    files = file_checksums(recordings, progress)
    readable = [each for each in recordings if files[each.path].checksum]
    found = file_marks(files[each.path].checksum for each in readable)
    owners = np.array([folded(each.speaker) for each in readable], dtype=np.str_)
    speakers = [folded(speaker) for speaker in cohort.speakers]
    for reason, marks in learnt:
        theirs = owners[np.isin(found, marks)]
        cohort = cohort.excluding(np.flatnonzero(np.isin(speakers, theirs)), reason)
    cohort.check_two_classes()
    return cohort
