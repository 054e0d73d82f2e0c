from datetime import datetime
from itertools import pairwise
from xml.etree import ElementTree

import pympi
import pytest

from engine.errors import VoxlensError
from engine.exchange.files import read_annotations, write_annotations
from tests.exchange.samples import AWKWARD_LABELS, ELAN, intervals, labelled, points, rows


def test_origin_dependent_tiers_and_unaligned_slots(read):
    found = read(".eaf", ELAN)
    assert {tier.name: rows(tier) for tier in found.tiers} == {
        "phrase": [(11, 14, "the dogs & é")],
        "words": [(11, 12, "the"), (12, 13, "dogs"), (13, 14, "")],
        "morphemes": [(12, 12.5, "dog"), (12.5, 13, "-s")],
        "gloss": [(12.5, 13, "PL")],
    }
    origin, estimated, lost = found.notes
    assert "10 s" in origin
    assert "2 annotations in 'morphemes', 3 annotations in 'words'" in estimated
    assert "participants' names" in lost
    assert "parents" in lost


def test_an_unaligned_slot_outside_a_chain_lies_between_its_neighbours(read):
    found = read(
        ".eaf", ELAN.replace('REF1="t4" TIME_SLOT_REF2="t5"', 'REF1="t3" TIME_SLOT_REF2="t5"')
    )
    assert (11, 11.775, "the") in rows(found.tiers[2])
    assert (11.775, 12.55, "dogs") in rows(found.tiers[2])


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_other_encodings(read, encoding):
    assert read(".eaf", ELAN.replace("UTF-8", encoding).encode(encoding)) == read(".eaf", ELAN)


def test_a_real_file_agrees_with_pympi(speech_data):
    path = speech_data / "annotations" / "pympi" / "sample_2.8.eaf"
    theirs = pympi.Eaf(path)
    ours = {tier.name: rows(tier) for tier in read_annotations(path).tiers}
    assert {name: len(found) for name, found in ours.items()} == {
        name: len(aligned) + len(referring)
        for name, (aligned, referring, *_) in theirs.tiers.items()
    }
    for name in ("text", "gestures", "gest_included"):
        expected = theirs.get_annotation_data_for_tier(name)
        assert ours[name] == sorted((a / 1000, b / 1000, label) for a, b, label in expected)
    for name in ("words-timesub", "words-symsub", "words-pos"):
        assert all(first[0] < first[1] <= second[0] for first, second in pairwise(ours[name]))
        assert {row[0] for row in ours["text"]} <= {row[0] for row in ours[name]}


@pytest.fixture
def written(tmp_path):
    tiers = [
        labelled('a "b"\n<c>', AWKWARD_LABELS),
        intervals("turns", (0, 2, "A"), (1, 3, "B")),
        points("turns", (1, "H*")),
        intervals(""),
    ]
    path = tmp_path / "out" / "ours.eaf"
    write_annotations(tiers, path, media=tmp_path / "audio" / "a & b.wav")
    return path


def test_pympi_reads_what_we_write(written):
    theirs = pympi.Eaf(written)
    assert {name: theirs.get_annotation_data_for_tier(name) for name in theirs.tiers} == {
        'a "b"\n<c>': [(i * 1000, i * 1000 + 1000, text) for i, text in enumerate(AWKWARD_LABELS)],
        "turns": [(0, 2000, "A")],
        "turns (overlap 1)": [(1000, 3000, "B")],
        "turns_2": [(1000, 1001, "H*")],
        "tier_1": [],
    }
    assert theirs.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "../audio/a & b.wav"


@pytest.mark.parametrize(("media", "kind"), [("a.MP4", "video/*"), ("a.flac", "audio/*")])
def test_elan_is_told_whether_the_recording_has_a_picture(tmp_path, media, kind):
    write_annotations([], tmp_path / "a.eaf", media=tmp_path / media)
    assert pympi.Eaf(tmp_path / "a.eaf").media_descriptors[0]["MIME_TYPE"] == kind


def test_what_we_write_follows_the_schema(written):
    """The order, required attributes, types, keys and references of EAF 3.0."""
    root = ElementTree.parse(written).getroot()

    def values(tag, attribute):
        return [each.attrib[attribute] for each in root.iter(tag)]

    assert [each.tag for each in root] == ["HEADER", "TIME_ORDER", *["TIER"] * 5, "LINGUISTIC_TYPE"]
    assert [each.tag for each in root[0]] == ["MEDIA_DESCRIPTOR", "PROPERTY"]
    assert {"AUTHOR", "VERSION"} <= set(root.attrib)
    assert datetime.fromisoformat(root.attrib["DATE"]).tzinfo
    assert values("MEDIA_DESCRIPTOR", "MEDIA_URL")[0].startswith("file:///")
    assert values("MEDIA_DESCRIPTOR", "MIME_TYPE") == ["audio/x-wav"]
    slots = values("TIME_SLOT", "TIME_SLOT_ID")
    ids = slots + values("ALIGNABLE_ANNOTATION", "ANNOTATION_ID")
    assert len(set(filter(str.isidentifier, ids))) == len(ids)
    assert len(set(values("TIER", "TIER_ID"))) == 5
    used = [slot for end in "12" for slot in values("ALIGNABLE_ANNOTATION", f"TIME_SLOT_REF{end}")]
    assert sorted(used) == sorted(slots)
    times = list(map(int, values("TIME_SLOT", "TIME_VALUE")))
    assert times == sorted(time for time in times if 0 <= time < 2**32)
    assert set(values("TIER", "LINGUISTIC_TYPE_REF")) == {root[-1].attrib["LINGUISTIC_TYPE_ID"]}
    for annotation in root.iter("ANNOTATION"):
        assert [each.tag for each in annotation.iter()][1:] == [
            "ALIGNABLE_ANNOTATION",
            "ANNOTATION_VALUE",
        ]


def test_entities_are_refused(read, folder):
    (folder / "other.txt").write_text("other")
    for entity in ('"text"', f'SYSTEM "{(folder / "other.txt").as_uri()}"'):
        doctype = f"?>\n<!DOCTYPE ANNOTATION_DOCUMENT [<!ENTITY e {entity}>]>"
        with pytest.raises(VoxlensError, match="line 2: ELAN files have no DOCTYPE"):
            read(".eaf", ELAN.replace("?>", doctype).replace("PL", "&e;"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</HEADER>", "", "line 36: The XML is damaged"),
        ("</HEADER>", "<a>" * 100, "line 6: This is not ELAN's XML"),
        ('REF2="t2"', 'REF2="t9"', "line 25: This annotation's time slot is missing"),
        ('ANNOTATION_REF="m2"', 'ANNOTATION_REF="g"', "line 15: This annotation's parent"),
        ('PARTICIPANT="P1"', 'PARENT_REF="gloss"', "depends on itself"),
        ('TIER_ID="gloss"', "", "line 14: TIER has no TIER_ID"),
        ('ID="w3"', 'ID="w1"', "line 29: Two annotations"),
        ("milliseconds", "PAL-frames", "line 3: The times are not in milliseconds"),
    ],
)
def test_damage_is_placed(read, old, new, message):
    with pytest.raises(VoxlensError, match=message):
        read(".eaf", ELAN.replace(old, new))
