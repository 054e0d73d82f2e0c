"""How well turns are found, with ECAPA if its weights are here and otherwise the bundled encoder.

python -m benchmarks.turns spliced CORPUS [--part report|development|all] [--count N]
    [--projections FILE]                        as packaging/make_turn_projections.py holds out
python -m benchmarks.turns recorded FOLDER      .wav files, and .rttm files that cover them
python -m benchmarks.turns long CORPUS [--hours H]
"""

import hashlib
import resource
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from numpy.typing import NDArray

from benchmarks.turns_conversations import STYLES, Conversation, clips_for, conversations
from benchmarks.turns_scoring import Errors, Timed, score_turns
from engine.annotations.tiers import SECOND, TURNS, Tier
from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.voice_models import best_voice_model
from engine.exchange.files import read_annotations
from engine.progress import ignore_progress
from engine.segmentation.speech import CHUNK, Span, find_speech
from engine.segmentation.turns import Turn, VoiceModel, find_turns
from engine.segmentation.voice_cues import PROJECTIONS
from engine.workflows.annotation.automatic_tiers import turns_tier

app = typer.Typer(add_completion=False)
_SEED = 100
_SURE = 0.9


@app.command()
def spliced(
    corpus: Path, part: str = "report", count: int = 18, projections: Path = PROJECTIONS
) -> None:
    """The share of speech that goes to the right speaker, for `count` conversations a style."""
    clips, rows, turn_rows = clips_for(corpus, part), [], []
    model = replace(best_voice_model(), projections=projections)
    for seed, (name, style) in enumerate(STYLES.items(), _SEED):
        for talk in conversations(clips, style, count, seed=seed):
            voices, speech = _remembering(model), find_speech(talk.samples)
            speakers = len(style.turns)
            given = find_turns(talk.samples, speech, voices, speakers, ignore_progress)
            estimated = find_turns(talk.samples, speech, voices, None, ignore_progress)
            right = _score(talk.turns, given).right
            rows.append(
                {
                    "style": name,
                    "given": right,
                    "given, same sex": right if talk.same_sex else np.nan,
                    "reach 95%": right >= 0.95,
                    "estimated": _score(talk.turns, estimated).right,
                    "count right": len({turn.speaker for turn in estimated}) == speakers,
                }
            )
            turn_rows += _verdicts(talk, given) if speakers == 2 else []
    print((100 * pd.DataFrame(rows).groupby("style", sort=False).mean()).round(1).to_string())
    verdicts = pd.DataFrame(turn_rows, columns=[f"confidence over {_SURE}", "right"])
    print(verdicts.groupby(verdicts.columns[0])["right"].agg(["size", "mean"]).round(3))


@app.command()
def recorded(folder: Path) -> None:
    """The diarization error on real conversations."""
    references = {
        file.stem if tier.name == TURNS else tier.name: _timed(tier)
        for file in sorted(folder.glob("*.rttm"))
        for tier in read_annotations(file).tiers
    }
    for how in ("given", "estimated"):
        scores = {}
        for name, reference in references.items():
            speakers = len({who for *_, who in reference}) if how == "given" else None
            found = _timed(turns_tier(folder / f"{name}.wav", speakers))
            scores[f"{name} ({len({who for *_, who in found})})"] = score_turns(reference, found)
        scores["all"] = Errors(*np.sum(list(scores.values()), axis=0))
        for name, errors in scores.items():
            missed, false, confused = (part / errors.speech for part in errors[1:])
            print(
                f"{how:10}{name:12}error {errors.diarization_error:.1%}: "
                f"missed {missed:.1%}, false alarm {false:.1%}, confused {confused:.1%}"
            )


@app.command()
def long(corpus: Path, hours: float = 3) -> None:
    """Memory, and the time apart from the encoder's, on one conversation repeated for hours."""
    talk = next(conversations(clips_for(corpus, "report"), STYLES["long turns"], 1, seed=_SEED))
    # Whole chunks, so that the detector finds the same clips each time and they are embedded once.
    once = np.pad(talk.samples, (0, -len(talk.samples) % CHUNK))
    repeats = round(hours * 3600 * SPEECH_RATE / len(once))
    samples, started = np.tile(once, repeats), time.process_time()
    voices = _remembering(best_voice_model())
    turns = find_turns(samples, find_speech(samples), voices, None, ignore_progress)
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF)
    print(
        f"{len(turns)} turns of {len({turn.speaker for turn in turns})} speakers in "
        f"{seconds:.0f} CPU-seconds and {peak.ru_maxrss / 1024:.0f} MB, "
        f"of which the samples are {samples.nbytes / 2**20:.0f} MB"
    )


def _remembering(voices: VoiceModel) -> VoiceModel:
    known: dict[bytes, NDArray[np.float32]] = {}

    def embed(clips: Iterable[Samples]) -> Iterator[NDArray[np.float32]]:
        keyed = [(hashlib.sha256(clip).digest(), clip) for clip in clips]
        new = {key: clip for key, clip in keyed if key not in known}
        known.update(zip(new, voices.embed(new.values()), strict=True))
        return (known[key] for key, _ in keyed)

    return replace(voices, embed=embed)


def _verdicts(talk: Conversation, turns: list[Turn]) -> list[tuple[bool, bool]]:
    """For each turn of two speakers: whether it was sure, and whether it was mostly right."""
    first = np.zeros(len(talk.samples), dtype=np.int8)
    for span, name in talk.turns:
        first[span.start : span.end] = 1 if name == talk.turns[0][1] else -1
    agreement = np.array([first[slice(*t.span)].sum() * (1 - 2 * t.speaker) for t in turns])
    right = agreement * np.sign(agreement.sum()) > 0
    return [(turn.confidence > _SURE, each) for turn, each in zip(turns, right, strict=True)]


def _score(reference: list[tuple[Span, str]], found: list[Turn]) -> Errors:
    def in_seconds(turns: Iterable[tuple[Span, object]]) -> Timed:
        return [(span.start / SPEECH_RATE, span.end / SPEECH_RATE, who) for span, who in turns]

    return score_turns(in_seconds(reference), in_seconds(turn[:2] for turn in found))


def _timed(tier: Tier) -> Timed:
    return [(each.start / SECOND, each.end / SECOND, each.label) for each in tier.segments]


if __name__ == "__main__":
    app()
