import random
import re

import pytest

from engine.annotations.tiers import TierKind
from engine.errors import VoxlensError
from tests.exchange.samples import BY_SUFFIX, CHRONOLOGICAL_TEXTGRID

TRIALS = 200
SPLICES = [
    *'"\n\r\t\0\x15<>/\\!*%@,;-_[ ²٣', "", "nan", "inf", "1e999", "9" * 5000, "-1", "0", "t2", "w1",
    "<TIER TIER_ID='x'>", "</TIER>", "<ANNOTATION_VALUE/>", "&e;", "<absent>",
]  # fmt: skip


def damaged(text, chance):
    pieces = re.findall(r"\w+|\W" if chance.random() < 0.7 else r".*\n", text)
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(pieces))
        pieces[place] = chance.choice([chance.choice(SPLICES), chance.choice(pieces)])
    content = "".join(pieces).encode(chance.choice(["utf-8", "utf-8", "utf-16"]))
    cut = content[: chance.randint(0, len(content))]
    return chance.choices([content, cut, cut + chance.randbytes(9)], [8, 1, 1])[0]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [*BY_SUFFIX.items(), (".TextGrid", CHRONOLOGICAL_TEXTGRID)],
    ids=[*BY_SUFFIX, "chronological"],
)
def test_damaged_files_give_sound_tiers_or_a_place_and_a_remedy(read, suffix, text):
    chance = random.Random(4)
    tiers, messages = [], []
    for _ in range(TRIALS):
        try:
            tiers += read(suffix, damaged(text, chance)).tiers
        except VoxlensError as error:
            messages.append(str(error))
    assert tiers
    assert messages
    for tier in tiers:
        assert list(tier.segments) == sorted(tier.segments)
        for each in tier.segments:
            assert each.start == each.end if tier.kind == TierKind.POINT else each.start < each.end
    # A table's missing column has no line.
    place = "" if suffix == ".csv" else r", line \d+: "
    for message in messages:
        assert re.search(rf"given\{suffix}{place}.+\. [A-Z].+\.$", message, re.DOTALL), message
