"""What an evaluation sets down of itself: its predictions, its data and its methods."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from engine.classifiers.model import Model
from engine.confounds.confound import Confound
from engine.evaluation.scored import TRAINING_ONLY, ScoredCohort
from engine.findings import Finding
from engine.phrases import counted, in_words
from engine.study.confound_columns import confound_values
from engine.study.recordings import Recording
from engine.workflows.listening.heard_cohort import HeardCohort
from engine.workflows.scoring import score_columns
from engine.workflows.stretches import identity_columns

_SPEAKER_SOURCES = {
    "recording": "the whole recording, so from later speech too",
    "past": "the recording's windows up to that one",
    "baseline": "the speaker's calm baseline",
}


def data_used(heard: HeardCohort, confounds: Sequence[Confound]) -> list[Sequence[object]]:
    cohort, kept, recordings = heard.cohort, heard.cohort.kept, heard.recordings
    audio = [
        (
            heard.analyses[r].checksum,
            recordings[r].start,
            recordings[r].end,
            *filter(None, [recordings[r].channel, recordings[r].within]),
        )
        for r in kept
    ]
    people = [cohort.speakers[kept].tolist(), cohort.labels[kept].tolist()]
    return [audio, *people, *map(confound_values, confounds)]


def prediction_table(
    heard: HeardCohort, scored: ScoredCohort, confounds: list[str]
) -> pd.DataFrame:
    """Every labelled recording, so that those with no score can be counted as misses."""
    cohort = heard.cohort
    assert scored.scores is not None
    scores = np.full((len(cohort.labels), *scored.scores.shape[1:]), np.nan)
    scores[cohort.kept] = scored.scores
    reasons = cohort.reasons.copy()
    reasons[cohort.kept[scored.folds == TRAINING_ONLY]] = "It is in the training part."
    frame = identity_columns(heard.recordings)
    frame["fold"] = pd.Series(scored.folds + 1, index=cohort.kept, dtype="Int64").replace(0, pd.NA)
    outcome = score_columns(scores, cohort.target).assign(reason=reasons.astype(str))
    for name in dict.fromkeys([cohort.target.name, *confounds]):
        taken = name in frame or name in outcome
        frame[f"{name} (table)" if taken else name] = cohort.table.texts(name)
    labelled = ~np.isnan(cohort.labels) & ~cohort.is_baseline
    as_listed = np.argsort(cohort.table.rows)
    return frame.join(outcome).iloc[as_listed[labelled[as_listed]]].reset_index(drop=True)


def turn_findings(heard: HeardCohort) -> Iterator[Finding]:
    if drafted := sum(each.drafted for each in _narrowed(heard)):
        yield Finding(
            "unchecked_turns",
            f"In {counted(drafted, 'recording')} the participant's turns were found automatically "
            "and nobody has checked them, so some of another voice may remain. Check them under "
            "Voices on the Cohort page.",
        )


def _narrowed(heard: HeardCohort) -> list[Recording]:
    """Of the analysed recordings in which only the participant's turns were heard."""
    analysed = (heard.recordings[row] for row in heard.cohort.kept)
    return list({each.path: each for each in analysed if each.within}.values())


def _turns_in_words(heard: HeardCohort) -> Iterator[str]:
    if not (narrowed := _narrowed(heard)):
        return
    total = len({heard.recordings[row].path for row in heard.cohort.kept})
    share = f"{len(narrowed):,} of the " * (len(narrowed) < total) + counted(total, "recording")
    seconds = np.median([sum(end - start for start, end in each.within or ()) for each in narrowed])
    yield (
        f"Other speakers' turns were removed from {share}, leaving a median of {seconds:,.0f} s "
        "of the participant's turns in each, which is all that later steps heard."
    )
    drafted = sum(each.drafted for each in narrowed)
    if drafted:
        yield f"In {drafted:,} of them the turns were found automatically and not checked."


def scoring_in_words(
    heard: HeardCohort, model: Model | None, scored: ScoredCohort, development: bool
) -> str:
    recipe = heard.recipe
    described = [encoder.description for encoder in recipe.find_encoders()]
    own, voices = described[: len(recipe.encoders)], described[len(recipe.encoders) :]
    embedded = f", and embedded by {in_words(own)}" if own else ""
    sentences = [
        *_turns_in_words(heard),
        f"Speech was detected with Silero VAD, {recipe.windows.in_words()}{embedded}.",
    ]
    if recipe.head.framewise:
        sentences.append("Frames 160 ms apart were kept in place of each encoder's own pooling.")
    if heard.relative and recipe.subtract_baseline and own:
        sentences.append("Each speaker's mean embedding over their calm baseline was subtracted.")
    if recipe.speaker:
        sentences.append(
            f"Each window was given a speaker vector by {in_words(voices)}, taken from "
            f"{_SPEAKER_SOURCES[recipe.speaker.source]}."
        )
    if model:
        sentences.append(f"The finished model {model.name} scored it, with no further training.")
    else:
        design = (
            "on the training speakers and tested on the others"
            if scored.held_out
            else f"in {scored.folds.max() + 1}-fold cross-validation with no speaker on both sides"
        )
        sentences.append(f"{recipe.head.describe(scored.target)} was fitted {design}.")
        if development:
            sentences.append("Any search or early stop was judged on the development speakers.")
    voted = recipe.aggregate == "vote" and scored.target.classes
    how = "vote of its windows" if voted else "mean of its windows'"
    sentences.append(f"A recording's score is the {how}, weighted by their speech.")
    return " ".join(sentences)
