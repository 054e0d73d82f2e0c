"""From files to embedded speech: the slow step that every workflow shares, and its cache."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

from engine.audio import simulated_rooms, traits
from engine.audio.decoding import UnreadableAudioError
from engine.audio.traits import Traits
from engine.classifiers.features import Part, combined, parts_of
from engine.classifiers.model import Model
from engine.classifiers.recipe import Recipe
from engine.encoders.device import best_device
from engine.encoders.embedded import FRAME_STEP, EmbeddedSpeech
from engine.errors import MissingWeightsError, VoxlensError
from engine.live import circumstances
from engine.locations import cache_folder
from engine.progress import Progress
from engine.study.cache import Arrays, cache_key, open_cache
from engine.study.recordings import Recording
from engine.study.store.audio_files import checksum_of
from engine.workflows.listening import CircumstancesPart, Keys, listen
from engine.workflows.readiness import prepare_encoders

# Raise it when a change to decoding, level or segmentation moves windows. A test pins them to it.
FRONT_END = 2
_FRONT_END_LIBRARIES = ("silero-vad", "soundfile", "soxr")


@dataclass(frozen=True)
class Analysis:
    speech: EmbeddedSpeech = field(default_factory=EmbeddedSpeech)
    checksum: bytes = b""
    """SHA-256 of the file."""
    unreadable: str = ""
    """Why the recording gave no audio, or nothing."""
    traits: Traits | None = None
    """What the controls need. None unless asked for."""

    @property
    def obstacle(self) -> str:
        return self.unreadable or self.speech.obstacle


def analyse(
    recordings: Sequence[Recording],
    recipe: Recipe,
    progress: Progress,
    *,
    with_traits: bool = False,
    with_circumstances: bool = False,
) -> list[Analysis]:
    """One for each recording. A bad file spoils only its own, unless every file is bad."""
    files = file_checksums(recordings, progress)
    extra = [CircumstancesPart(None, recipe.windows)] if with_circumstances else []
    try:
        parts = [*parts_of(recipe), *extra]
        identities = [_part_settings(part) for part in parts]
    except MissingWeightsError:
        # Some encoders know what they are only once their files are here.
        prepare_encoders([recipe], progress)
        parts = [*parts_of(recipe), *extra]
        identities = [_part_settings(part) for part in parts]
    shared = front_end()
    settings = [[*shared, *own] for own in (*identities, ["traits", traits.DEFINITION])]
    analyses = [
        Analysis(unreadable=each.obstacle) if each.obstacle else files[each.path]
        for each in recordings
    ]
    keys_by_cache: dict[Path | None, dict[int, Keys]] = defaultdict(dict)
    for index, each in enumerate(recordings):
        if checksum := analyses[index].checksum:
            source = (
                checksum.hex(),
                each.start,
                each.end,
                *([] if each.within is None else [each.within]),
                *([] if each.room is None else [each.room, simulated_rooms.DEFINITION]),
            )
            *speech, measures = (cache_key(*source, own) for own in settings)
            keys_by_cache[each.cache][index] = Keys(
                tuple(speech), measures if with_traits else None
            )
    for folder, keys in keys_by_cache.items():
        wanted = {pair: recordings[index] for index, pair in keys.items()}
        found, failures = _fetch(folder or cache_folder(), wanted, recipe, parts, progress)
        for index, pair in keys.items():
            analyses[index] = (
                Analysis(unreadable=failures[pair])
                if pair in failures
                else Analysis(
                    _speech(recipe, [found[key] for key in pair.speech], with_circumstances),
                    analyses[index].checksum,
                    traits=Traits.from_arrays(found[pair.traits]) if pair.traits else None,
                )
            )
    if all(analysis.unreadable for analysis in analyses):
        others = f" None of the {len(files)} files can be used." if len(files) > 1 else ""
        raise VoxlensError(f"{recordings[0].shown}: {analyses[0].unreadable}{others}")
    return analyses


def analyse_for(
    model: Model, recordings: Sequence[Recording], progress: Progress
) -> list[Analysis]:
    """With all that scoring them with this model needs."""
    card = model.card
    return analyse(recordings, card.recipe, progress, with_circumstances=card.needs_baseline)


def _speech(recipe: Recipe, entries: list[Arrays], with_circumstances: bool) -> EmbeddedSpeech:
    parts = [EmbeddedSpeech.from_arrays(arrays) for arrays in entries]
    if not with_circumstances:
        return combined(recipe, parts)
    return replace(combined(recipe, parts[:-1]), circumstances=parts[-1].embeddings)


def _fetch(
    folder: Path,
    wanted: dict[Keys, Recording],
    recipe: Recipe,
    parts: list[Part],
    progress: Progress,
) -> tuple[dict[bytes, Arrays], dict[Keys, str]]:
    """From the cache, or else computed and kept there; and why any could not be."""
    failures: dict[Keys, str] = {}
    with open_cache(folder) as cache:
        keys = (key for pair in wanted for key in pair.wanted())
        found = {key: arrays for key in keys if (arrays := cache.get(key)) is not None}
        missing = {pair: each for pair, each in wanted.items() if not found.keys() >= pair.wanted()}
        for entries in listen(missing, set(found), recipe, parts, failures, progress):
            cache.put(entries)
            found |= entries
    return found, failures


def front_end() -> list[object]:
    """All but the audio that decoding and the detection of speech depend on."""
    return [FRONT_END, [version(library) for library in _FRONT_END_LIBRARIES]]


def _part_settings(part: Part) -> list[object]:
    return [
        # Defaults are left out, so that a new setting does not empty everyone's cache.
        {"seconds": part.windows.seconds} | part.windows.model_dump(exclude_defaults=True),
        [part.encoder.identity] if part.encoder else [],
        best_device(),
        *([f"frames of {FRAME_STEP}"] if part.framewise else []),
        *([circumstances.identity()] if isinstance(part, CircumstancesPart) else []),
    ]


def file_checksums(recordings: Sequence[Recording], progress: Progress) -> dict[Path, Analysis]:
    paths = dict.fromkeys(recording.path for recording in recordings)
    files = {}
    for done, path in enumerate(paths):
        if done % 100 == 0:
            progress("Reading files", done, len(paths))
        try:
            files[path] = Analysis(checksum=bytes.fromhex(checksum_of(path)))
        except UnreadableAudioError as error:
            files[path] = Analysis(unreadable=error.cause)
    progress("Reading files", len(paths), len(paths))
    return files
