"""Recipes and protocols as editors save them and as people mistype them."""

import re

import pytest

import voxlens
from engine.protocols.loading import load_protocol
from tests.tables.forms import saved

RECIPE = 'name = "Köln"\naggregate = "vote"\n\n[windows]\nseconds = 2.5\n'
PROTOCOL = load_protocol("short").source.replace('name = "short"', 'name = "Köln"')
both_kinds = pytest.mark.parametrize(
    ("text", "load"), [(RECIPE, voxlens.load_recipe), (PROTOCOL, load_protocol)], ids=["r", "p"]
)


def in_capitals(text):
    return re.sub(r"(?m)^(\w+ =|\[+\w+)", lambda match: match[0].upper(), text)


@both_kinds
@pytest.mark.parametrize(
    ("encoding", "ending", "change"),
    [
        ("utf-8-sig", "\n", str),
        ("utf-16", "\r\n", str),
        ("cp1252", "\r\n", str),
        ("utf-8", "\r", in_capitals),
    ],
)
def test_it_reads_the_same_however_it_is_saved(text, load, encoding, ending, change, tmp_path):
    expected = load(saved(tmp_path, text, name="a.toml")).model_dump()
    other = saved(tmp_path, change(text).replace("\n", ending), encoding, "a.TOML")
    assert (load(other).model_dump(), expected["name"]) == (expected, "Köln")


@both_kinds
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x = “a”", "line 1.*straight quotation marks"),
        ("x = 2,5", "line 1.*decimals with a point"),
        ('x = "C:\\Users\\anna"', "line 1.*Write paths with /"),
        ("x =\xa01", "line 1.*ordinary space"),
        ("x = True", "line 1.*in lower case"),
        ("x = words", "line 1.*Put quotation marks"),
        ('NAME = "a"', "set twice"),
        ("x = " + "[" * 20 + "]" * 20, "nested over 16 deep"),
        ("x = " + "[" * 100_000, "nested over 16 deep"),
        ("x" + ".x" * 400_000 + " = 1", "nested over 16 deep"),
        ("x = " + "9" * 5000, "not valid TOML"),
        ("#" * 1_000_000, "1 MB at most"),
    ],
    ids=lambda value: value[:12],
)
def test_a_slip_is_named(text, load, line, message, tmp_path):
    with pytest.raises(voxlens.VoxlensError, match=message):
        load(saved(tmp_path, f"{line}\n{text}", name="a.toml"))
