"""TalkBank's CHAT transcripts: a tier of utterances for each speaker, and their turns.

The parser is our own because pylangacq keeps only an utterance's first time mark, which cuts it
short, and by default refuses a file over a %mor line that we have no use for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from engine.annotations.tiers import TURNS, Segment
from engine.exchange.source import MILLISECOND, Source
from engine.exchange.wording import quoted
from engine.phrases import counted, listed

_BULLET = re.compile("\x15([^\x15]*)\x15")
# Older transcripts name the media first: %snd:"name"_100_200.
_BULLET_TIMES = re.compile(r'(?:%\w+:"[^"]*"_)?(\d+)_(\d+)-?')
_FRAMING = frozenset({"@Begin", "@End", "@UTF8", "@Window", "@Font", "@Color words"})


def read(source: Source) -> None:
    spoken: dict[str, list[Segment]] = defaultdict(list)
    turns, untimed, merged, others = [], [], [], []
    for number, code, text in _entries(source):
        if not code.startswith("*"):
            if code not in _FRAMING:
                others.append(code)
            continue
        if not (spans := _spans(source, text, number)):
            untimed.append(number)
            continue
        if len(spans) > 1:
            merged.append(number)
        start, end = min(span[0] for span in spans), max(span[1] for span in spans)
        words = " ".join(filter(None, map(str.strip, _BULLET.split(text)[::2])))
        spoken[code[1:]].append(source.segment(start, end, words, number))
        turns.append(source.segment(start, end, code[1:], number))
    for speaker, utterances in spoken.items():
        source.add_tier(speaker, utterances)
    source.add_tier(TURNS, turns)
    for lines, loss in (
        (untimed, "Utterances without times are left out"),
        (merged, "Time marks inside an utterance are not kept"),
    ):
        if lines:
            source.notes.append(
                f"{loss}: {counted(len(lines), 'utterance')}, at line {listed(map(str, lines))}."
            )
    if others:
        source.notes.append(f"Headers and dependent tiers are not kept: {listed(others)}.")


def _entries(source: Source) -> Iterator[tuple[int, str, str]]:
    """Each header, utterance or dependent tier: its line, code and text with continuations."""
    entries: list[tuple[int, str, list[str]]] = []
    for number, line in source.lines():
        code, colon, text = line.partition(":")
        if line[0] in " \t" and entries:
            entries[-1][2].append(line.strip())
        elif line[0] == "@" or (line[0] in "*%" and colon and code[1:].strip()):
            entries.append((number, code.strip(), [text.strip()]))
        else:
            raise source.fault(
                number,
                f"{quoted(line)} is not a line of CHAT. Begin it with @, *SPEAKER: or %tier:, "
                "or with a tab if it continues the line above.",
            )
    if not entries:
        raise source.fault(1, "The transcript is empty. Choose another file.")
    return ((number, code, " ".join(parts)) for number, code, parts in entries)


def _spans(source: Source, text: str, line: int) -> list[tuple[int, int]]:
    # Other bullets link to pictures and texts.
    bullets = [each for each in _BULLET.findall(text) if not each.startswith(("%pic", "%txt"))]
    marks = [mark for mark in map(_BULLET_TIMES.fullmatch, bullets) if mark]
    if len(marks) < len(bullets) or text.count("\x15") % 2:
        raise source.fault(line, "A time mark is damaged. Set it again in CLAN, or remove it.")
    return [
        (source.time(mark[1], line, MILLISECOND), source.time(mark[2], line, MILLISECOND))
        for mark in marks
    ]
