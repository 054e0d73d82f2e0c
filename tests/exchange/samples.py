"""Small files in each format, and a short way to write tiers."""

from engine.annotations.tiers import SECOND, Segment, Tier, TierKind, ticks

AWKWARD_LABELS = [
    'she said "no"', '""', '" ,x', "two\nlines", " padded ", " ", "tab\there", "=1+1", "'=1+1",
    "-5", "<b>&amp;", "NA", "007", "a,b;c", "! text = 3", "\\ae", "ə日本語 سلام 🙂", "a\u2028b",
]  # fmt: skip


def intervals(name, *rows):
    segments = (Segment(ticks(start), ticks(end), label) for start, end, label in rows)
    return Tier(name, TierKind.INTERVAL, tuple(segments))


def points(name, *rows):
    segments = (Segment(ticks(time), ticks(time), label) for time, label in rows)
    return Tier(name, TierKind.POINT, tuple(segments))


def labelled(name, labels):
    return intervals(name, *((place, place + 1, label) for place, label in enumerate(labels)))


def rows(tier):
    return [(each.start / SECOND, each.end / SECOND, each.label) for each in tier.segments]


LONG_TEXTGRID = """File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 3
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "IntervalTier"
        name = "words"
        xmin = 0
        xmax = 3
        intervals: size = 2
        intervals [1]:
            xmin = 0
            xmax = 5e-1
            text = ""
        intervals [2]:
            xmin = 0.5
            xmax = 3
            text = " ""é""
item [2]: ! 7"
    item [2]:
        class = "TextTier"
        name = "tones"
        xmin = 0
        xmax = 3
        points: size = 1
        points [1]:
            number = 1.5
            mark = "H*"
"""
SHORT_TEXTGRID = """File type = "ooTextFile"
Object class = "TextGrid"

0 3 <exists> 2 ! a comment with "quotes" and 1 number
"IntervalTier" "words" 0 3 2
0 0.5 ""
0.5 3 " ""é""
item [2]: ! 7"
"TextTier" "tones" 0 3 1
1.5 "H*"
"""
CHRONOLOGICAL_TEXTGRID = """"Praat chronological TextGrid text file"
0 3   ! Time domain.
2   ! Number of tiers.
"IntervalTier" "words" 0 3
"TextTier" "tones" 0 3
1 0 0.5 ""
1 0.5 3 " ""é""
item [2]: ! 7"
2 1.5 "H*"
"""

# The tiers are listed children first, and the morphemes out of their order.
ELAN = """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" VERSION="3.0">
<HEADER TIME_UNITS="milliseconds">
<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="700"/>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="10000"/>
</HEADER>
<TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/>
<TIME_SLOT TIME_SLOT_ID="t2"/>
<TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="1100"/>
<TIME_SLOT TIME_SLOT_ID="t4"/>
<TIME_SLOT TIME_SLOT_ID="t5" TIME_VALUE="4000"/>
</TIME_ORDER>
<TIER TIER_ID="gloss" PARENT_REF="morphemes">
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="g" ANNOTATION_REF="m2">
<ANNOTATION_VALUE>PL</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
</TIER>
<TIER TIER_ID="morphemes" PARENT_REF="words">
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="m2" ANNOTATION_REF="w2" PREVIOUS_ANNOTATION="m1">
<ANNOTATION_VALUE>-s</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="m1" ANNOTATION_REF="w2">
<ANNOTATION_VALUE>dog</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
</TIER>
<TIER TIER_ID="words" PARENT_REF="phrase">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="w1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>the</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="w2" TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t4">
<ANNOTATION_VALUE>dogs</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="w3" TIME_SLOT_REF1="t4" TIME_SLOT_REF2="t5">
<ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION></ANNOTATION>
</TIER>
<TIER TIER_ID="phrase" PARTICIPANT="P1">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="p" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t5">
<ANNOTATION_VALUE>the dogs &amp; é</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
</TIER>
</ANNOTATION_DOCUMENT>
"""

AUDACITY = "0.500000\t1.250000\t a b \n\\\t100.000000\t2500.000000\n2.000000\t2.000000\tclick\n"
RTTM = """;; a comment
SPKR-INFO a 1 <NA> <NA> <NA> adult_male A <NA> <NA>
SPEAKER a 1 0.100 0.200 <NA> <NA> A <NA> <NA>
SPEAKER\ta  1 0.25 1 <NA> <NA> NA 0.9
"""
CSV = 'tier,start,end,label\nwords,0.5,1.25,"a, b"\ntones,2,2,H*\n'
CHAT = """@UTF8
@Begin
@Participants:\tPAR Participant, INV Investigator
@ID:\teng|Pitt|PAR|70;|female|Control||Participant|29||
*INV:\twhat do you see ? \x150_1500\x15
*PAR:\t&-uh <a boy> [//] a girl
\ton a stool . \x151400_4321\x15
%mor:\tdet|a n|girl
\tprep|on . \x151_2\x15
*PAR:\tmhm .
*PAR:\twater \x155000_5500\x15 runs . \x156000_7000\x15
*INV:\tgood . \x15%snd:"001-0"_7000_7250\x15
@End
"""

BY_SUFFIX = {
    ".TextGrid": LONG_TEXTGRID,
    ".eaf": ELAN,
    ".txt": AUDACITY,
    ".rttm": RTTM,
    ".csv": CSV,
    ".cha": CHAT,
}
