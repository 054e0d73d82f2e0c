"""Whisper, whole, as a transcriber: which files it needs. networks/transcriber.py runs them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from engine.encoders import whisper
from engine.encoders.device import best_device
from engine.encoders.weights import PublishedWeights
from engine.errors import VoxlensError
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.encoders.networks.transcriber import WhisperNetwork


@dataclass(frozen=True)
class Transcriber:
    weights: PublishedWeights

    @property
    def description(self) -> str:
        return f"{self.weights.repository}, whole, for transcripts"

    def is_prepared(self) -> bool:
        return not self.weights.missing()

    def prepare(self, progress: Progress) -> None:
        self.weights.fetch(progress)

    def load(self, progress: Progress) -> "WhisperNetwork":
        """Not kept, since it holds up to a gigabyte and loads in a moment."""
        folder = self.weights.fetch(progress).parent
        progress("Starting the transcriber", 0, 0)
        from engine.encoders.networks.transcriber import WhisperNetwork

        return WhisperNetwork(folder, best_device())


def language_code(language: str) -> str:
    """Whisper's code for a code such as de or pt-BR, or for an English name such as German."""
    from transformers.models.whisper.tokenization_whisper import LANGUAGES, TO_LANGUAGE_CODE

    # Cantonese came with a later Whisper than these.
    known = sorted(set(LANGUAGES) - {"yue"})
    asked = language.strip().lower().replace("_", "-").partition("-")[0]
    code = TO_LANGUAGE_CODE.get(asked, asked)
    if code not in known:
        raise VoxlensError(
            f"Whisper knows no language called {language!r}. Leave the language out to have it "
            f"detected, or choose from: {', '.join(known)}."
        )
    return code


_SAME_AT_EVERY_SIZE = {
    "preprocessor_config.json": "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
    "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    "tokenizer_config.json": "2a4c4281cf9f51ac6ccc406fdc711a087afe6530f671fa7b80953edc498275ce",
}


def _transcriber(weights: PublishedWeights, config: str, generation: str) -> Transcriber:
    companions = {"config.json": config, "generation_config.json": generation}
    name = weights.name.replace("whisper", "transcriber")
    return Transcriber(replace(weights, name=name, companions=companions | _SAME_AT_EVERY_SIZE))


TINY = _transcriber(
    whisper.TINY.weights,
    config="ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
    generation="a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
)
BASE = _transcriber(
    whisper.BASE.weights,
    config="a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
    generation="444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
)
SMALL = _transcriber(
    whisper.SMALL.weights,
    config="e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
    generation="71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
)
