"""From files to embedded speech: the slow step that every workflow shares."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.audio.traits import Traits
from engine.classifiers.features import combined
from engine.classifiers.model import Model
from engine.classifiers.recipe import Recipe
from engine.encoders.embedded import EmbeddedSpeech
from engine.errors import MissingWeightsError, VoxlensError
from engine.progress import Progress
from engine.study.cache import CachePlace, open_cache
from engine.study.recordings import Recording
from engine.workflows.listening.checksums import file_checksums
from engine.workflows.listening.hearing import Hearing, Source
from engine.workflows.listening.plan import Plan, notice_in
from engine.workflows.listening.readiness import prepare_encoders


@dataclass(frozen=True)
class Analysis:
    speech: EmbeddedSpeech = field(default_factory=EmbeddedSpeech)
    checksum: bytes = b""
    """SHA-256 of the file."""
    unreadable: str = ""
    """Why the recording gave no audio, or nothing."""
    traits: Traits | None = None
    """What the controls need. None unless asked for."""
    notice: str = ""
    """What its user should know of the file, such as that it is cut off."""
    arithmetic: str = ""
    """The device and precision that embedded it."""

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
    plan = _settled(Plan(recipe, with_traits, with_circumstances), progress)
    analyses: dict[int, Analysis] = {}
    by_cache: dict[CachePlace | None, dict[int, Source]] = defaultdict(dict)
    for index, each in enumerate(recordings):
        checksum, unreadable = files[each.path]
        if obstacle := each.obstacle or unreadable:
            analyses[index] = Analysis(unreadable=obstacle)
        else:
            by_cache[each.cache][index] = Source(checksum, each, plan.keys(checksum, each))
    for place, sources in by_cache.items():
        with open_cache(place) as cache:
            hearing = Hearing(cache, plan, progress)
            hearing.complete(list(sources.values()))
            analyses |= {index: _analysis(hearing, each, plan) for index, each in sources.items()}
    if all(analysis.unreadable for analysis in analyses.values()):
        others = f" None of the {len(files)} files can be used." if len(files) > 1 else ""
        raise VoxlensError(f"{recordings[0].shown}: {analyses[0].unreadable}{others}")
    return [analyses[index] for index in range(len(recordings))]


def analyse_for(
    model: Model, recordings: Sequence[Recording], progress: Progress
) -> list[Analysis]:
    """With all that scoring them with this model needs."""
    card = model.card
    return analyse(recordings, card.recipe, progress, with_circumstances=card.needs_baseline)


def _settled(plan: Plan, progress: Progress) -> Plan:
    """Some encoders know what they are only once their files are here."""
    try:
        _ = plan.settings
    except MissingWeightsError:
        prepare_encoders([plan.recipe], progress)
    return plan


def _analysis(hearing: Hearing, source: Source, plan: Plan) -> Analysis:
    if isinstance(found := hearing.entries(source), str):
        return Analysis(unreadable=found)
    entries, arithmetic = found
    traits = Traits.from_arrays(entries.pop(None)) if plan.with_traits else None
    parts = [EmbeddedSpeech.from_arrays(arrays) for arrays in entries.values()]
    # A part that hears a long recording whole may miss the little that a chapter finds.
    if not all(map(len, parts)):
        parts = [part[:0] for part in parts]
    circumstances = parts.pop().embeddings if plan.with_circumstances else None
    speech = combined(plan.recipe, parts)
    if circumstances is not None:
        speech = replace(speech, circumstances=circumstances)
    notice = notice_in(entries.values())
    return Analysis(speech, source.checksum, traits=traits, notice=notice, arithmetic=arithmetic)
