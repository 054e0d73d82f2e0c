"""Word error and speed of the transcribers.

python -m benchmarks.turns_words CONVERSATION.stm CREMA_D_FOLDER [TRANSCRIBER...]
"""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import soundfile
import typer
from torchaudio.functional import edit_distance
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from benchmarks.turns_conversations import clips_for
from engine.audio.decoding import probe_audio, read_audio
from engine.audio.samples import SPEECH_RATE
from engine.encoders.registry import TRANSCRIBERS
from engine.progress import ignore_progress
from engine.workflows.annotation.automatic_tiers import transcript_tier

SENTENCES = {
    "DFA": "Don't forget a jacket.",
    "IEO": "It's eleven o'clock.",
    "IOM": "I'm on my way to the meeting.",
    "ITH": "I think I have a doctor's appointment.",
    "ITS": "I think I've seen this before.",
    "IWL": "I would like a new alarm clock.",
    "IWW": "I wonder what this is about.",
    "MTI": "Maybe tomorrow it will be cold.",
    "TAI": "The airplane is almost full.",
    "TIE": "That is exactly what happened.",
    "TSI": "The surface is slick.",
    "WSI": "We'll stop in a couple of minutes.",
}
_ROUNDS = 3


def main(
    stm: Path, crema: Path, names: Annotated[list[str] | None, typer.Argument()] = None
) -> None:
    said = " ".join(line.split(maxsplit=5)[5] for line in stm.read_text().splitlines())
    with tempfile.TemporaryDirectory() as folder:
        sentences = Path(folder) / "sentences.wav"
        texts = {stm.with_suffix(".wav"): said, sentences: _write_sentences(crema, sentences)}
        for name in names or TRANSCRIBERS:
            # Loaded once beforehand, so that no download or import is timed.
            TRANSCRIBERS[name].load(ignore_progress)
            for audio, text in texts.items():
                print(f"{name:18}{audio.name:15}{_measure(name, audio, text)}", flush=True)


def _write_sentences(crema: Path, file: Path) -> str:
    """Each sentence _ROUNDS times, by actors and in emotions drawn at random."""
    clips = clips_for(crema, "report").groupby("sentence").sample(_ROUNDS, random_state=0)
    # A round at a time, so that a sentence is not helped by having just been heard.
    clips = clips.iloc[np.argsort(clips.groupby("sentence").cumcount().to_numpy(), kind="stable")]
    samples = [read_audio(clip, rate=SPEECH_RATE).samples for clip in clips["file"]]
    soundfile.write(file, np.concatenate([0.03 * x / x.std() for x in samples]), SPEECH_RATE)
    return " ".join(clips["sentence"].map(SENTENCES))


def _measure(name: str, audio: Path, text: str) -> str:
    started = time.process_time()
    tier = transcript_tier(audio, transcriber=name)
    cost = (time.process_time() - started) / probe_audio(audio)[0]
    normalise = EnglishTextNormalizer({})
    said = normalise(text).split()
    heard = normalise(" ".join(segment.label for segment in tier.segments)).split()
    return (
        f"word error {edit_distance(said, heard) / len(said):.1%} of {len(said)} words, "
        f"{cost:.2f} CPU-seconds a second"
    )


if __name__ == "__main__":
    typer.run(main)
