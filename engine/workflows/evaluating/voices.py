"""Hearing a few seconds of each speaker with the speaker encoder, and keeping what was heard."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from engine.audio.decoding import UnreadableAudioError, read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.confounds.controls.voices import Voiceprints
from engine.encoders import voice
from engine.parallel import in_batches, map_on_cores
from engine.progress import Progress
from engine.study.cache import Arrays, cache_key, open_cache
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import Analysis
from engine.workflows.listening.plan import front_end

_PIECES_AT_ONCE = 8
_IDS_AT_ONCE = 64

Audible = Sequence[tuple[Recording, Analysis]]


@dataclass(frozen=True)
class _Piece:
    """Up to a partial's worth of speech, without the pauses in it."""

    recording: Recording
    spans: NDArray[np.int64]
    key: bytes


class Listener:
    """Speech detection has said where the speech is, so only the pieces themselves are decoded."""

    def __init__(self, heard: Audible, progress: Progress) -> None:
        self._progress = progress
        self._settings = [front_end(), voice.identity()]
        self._cache = next((each.cache for each, _ in heard), None)
        self._recordings = defaultdict(list)
        # Checksums shuffle the recordings in a way that neither names nor rows affect.
        for each in sorted(heard, key=lambda each: (each[1].checksum, each[0].start or 0)):
            self._recordings[each[0].speaker].append(each)

    def listen(self, ids: Sequence[str], count: int) -> Voiceprints:
        """Up to `count` pieces of each id, from as many of its recordings as can be."""
        prints = {}
        for first in range(0, len(ids), _IDS_AT_ONCE):
            self._progress("Comparing the voices", first, len(ids))
            some = ids[first : first + _IDS_AT_ONCE]
            pieces = {name: self._pieces_of_speaker(name, count) for name in some}
            found = self._embedded({piece.key: piece for own in pieces.values() for piece in own})
            for name, own in pieces.items():
                if heard := [found[piece.key]["voice"] for piece in own if piece.key in found]:
                    prints[name] = np.stack(heard)
        return prints

    def _pieces_of_speaker(self, name: str, count: int) -> list[_Piece]:
        """One from each recording in turn."""
        turns = zip_longest(*(self._pieces_of(*each) for each in self._recordings[name][:count]))
        return list(islice(filter(None, chain.from_iterable(turns)), count))

    def _pieces_of(self, recording: Recording, analysis: Analysis) -> Iterator[_Piece]:
        assert analysis.traits is not None
        starts, ends = analysis.traits.speech.T
        spoken = np.concatenate([[0], np.cumsum(ends - starts)])
        total = int(spoken[-1])
        count = max(1, round(total / voice.PARTIAL + 1 / 4))
        source = [analysis.checksum.hex(), recording.start, recording.end, recording.channel]
        # Steps of the golden ratio spread the first few pieces over the whole recording.
        for index in sorted(range(count), key=lambda index: index * 0.618034 % 1):
            first = max(0, total - voice.PARTIAL) * index // max(1, count - 1)
            spans = np.column_stack([starts + first, starts + first + voice.PARTIAL])
            spans = (spans - spoken[:-1, None]).clip(starts[:, None], ends[:, None])
            spans = spans[spans[:, 0] < spans[:, 1]]
            yield _Piece(recording, spans, cache_key(*source, spans.tolist(), self._settings))

    def _embedded(self, pieces: dict[bytes, _Piece]) -> dict[bytes, Arrays]:
        with open_cache(self._cache) as cache:
            found = {key: arrays for key in pieces if (arrays := cache.get(key)) is not None}
            missing = [piece for key, piece in pieces.items() if key not in found]
            batches = map_on_cores(_embed, in_batches(missing, _PIECES_AT_ONCE))
            entries = {key: arrays for batch in batches for key, arrays in batch.items()}
            cache.put(entries)
        return found | entries


def _embed(pieces: Sequence[_Piece]) -> dict[bytes, Arrays]:
    partials = {piece.key: each for piece in pieces if (each := _read(piece)) is not None}
    if not partials:
        return {}
    embeddings = voice.embed_partials(np.stack([*partials.values()]))
    return {key: {"voice": each} for key, each in zip(partials, embeddings, strict=True)}


def _read(piece: _Piece) -> Samples | None:
    first, last = int(piece.spans[0, 0]), int(piece.spans[-1, 1])
    start, end = ((piece.recording.start or 0) + at / SPEECH_RATE for at in (first, last))
    try:
        samples = read_audio(
            piece.recording.path, start, end, SPEECH_RATE, piece.recording.channel
        ).samples
    except UnreadableAudioError:
        # A damaged file may play from its start and yet allow no seeking.
        return None
    return voice.as_partial(np.concatenate([samples[a:b] for a, b in piece.spans - first]))
