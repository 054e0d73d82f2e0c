"""NIST's RTTM: a line for each speaker's turn, with its recording, start and length."""

import re
from collections import Counter, defaultdict

from engine.annotations.tiers import TURNS, Segment
from engine.exchange.export import Export
from engine.exchange.source import MILLISECOND, Source
from engine.exchange.wording import quoted, seconds
from engine.phrases import counted, listed

_BLANK = "<NA>"
_OTHER_TYPES = frozenset(
    {"A/P", "CB", "EDIT", "FILLER", "IP", "LEXEME", "NO_RT_METADATA", "NON-LEX", "NON-SPEECH"}
    | {"NOSCORE", "SEGMENT", "SPKR-INFO", "SU"}
)


def read(source: Source) -> None:
    recordings: dict[str, list[Segment]] = defaultdict(list)
    others: Counter[str] = Counter()
    channels = set()
    has_details = False
    for number, line in source.lines():
        fields = line.split()
        if fields[0].startswith((";", "#")):
            continue
        if (kind := fields[0].upper()) in _OTHER_TYPES:
            others[kind] += 1
            continue
        if kind != "SPEAKER" or not 8 <= len(fields) <= 10:
            raise source.fault(
                number,
                "This is not a line of RTTM. Write it as SPEAKER recording 1 start length "
                "<NA> <NA> speaker <NA> <NA>, with no spaces inside names.",
            )
        _, recording, channel, onset, length, word, subtype, speaker, *scores = fields
        start = source.time(onset, number)
        end = start + source.time(length, number)
        label = "" if speaker == _BLANK else speaker
        recordings[recording].append(source.segment(start, end, label, number))
        channels.add(channel)
        has_details = has_details or {word, subtype, *scores} != {_BLANK}
    for recording, turns in recordings.items() or [(TURNS, [])]:
        source.add_tier(recording if len(recordings) > 1 else TURNS, turns)
    if len(recordings) > 1:
        names = listed(map(quoted, recordings))
        source.notes.append(f"The file covers several recordings, each now a tier: {names}.")
    if others:
        lines = listed(counted(count, f"{kind} line") for kind, count in others.items())
        source.notes.append(f"Only speakers' turns are kept, not {lines}.")
    if len(channels) > 1:
        source.notes.append("The channel of each turn is not kept.")
    if has_details:
        source.notes.append("The words, types and confidence scores of turns are not kept.")


def write(export: Export) -> str:
    # Scoring tools would take words or stretches of speech for further speakers.
    if any(tier.name == TURNS and tier.segments for tier in export.tiers):
        export.keep_tiers("holds only speakers' turns", lambda tier: tier.name == TURNS)
    export.round_times(MILLISECOND, has_points=False)
    export.cut_at_zero()
    export.drop_empty_tiers()
    export.replace_characters(r"\s", "_", "spaces, tabs or line breaks")
    export.note_segments(
        f"takes {_BLANK} for no speaker, so these lose their label",
        lambda each: each.label == _BLANK,
    )
    return "".join(
        f"SPEAKER {recording} 1 {seconds(turn.start, 3)} {seconds(turn.end - turn.start, 3)} "
        f"{_BLANK} {_BLANK} {turn.label or _BLANK} {_BLANK} {_BLANK}\n"
        for recording, tier in zip(_recording_names(export), export.tiers, strict=True)
        for turn in tier.segments
    )


def _recording_names(export: Export) -> list[str]:
    if len(export.tiers) > 1:
        export.name_tiers_apart()
        names = [tier.name for tier in export.tiers]
        export.note(f"has no tiers, so each is listed as a recording: {listed(map(quoted, names))}")
        return names
    for tier in export.tiers:
        if tier.name != TURNS:
            export.note(f"has no tiers, so the name {quoted(tier.name)} is not kept")
    return [re.sub(r"\s", "_", (export.media or export.path).stem) for _ in export.tiers]
