"""Users' text is never run, obeyed or taken for a path. The window has its own test."""

import base64
import csv
import re
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voxlens
from engine.annotations.tiers import Segment, ticks
from engine.cli.console import showing_progress
from engine.study.store.annotations import Edit, Layer
from engine.study.store.people import Scope
from engine.study.store.study import create_study, open_study
from engine.study.store.tiers import TierSpec
from engine.text import folded
from tests.desktop_app.studies import write_noise

AWKWARD = [
    "=1+1", "+1", "-x", "@a", "'=b", "-3.5", "<b>c</b>", "[red]d", "$e^{$", "it's", '"q"', "100%",
    "a_b", "a/b", "A\\B", "../../up", "..", "CON", "nul.txt", "participants.csv", "𠮷" * 90,
    "x');--", "007", "NA",
]  # fmt: skip


def formulas(folder):
    cells = [
        cell
        for file in folder.rglob("*.csv")
        for row in csv.reader(file.read_text(encoding="utf-8").splitlines(keepends=True))
        for cell in row
    ]
    assert cells
    return [c for c in cells if re.match(r"[=+@\t\r]|-(?![\d.]+(e-?\d+)?$)", c)]


def test_a_report_and_the_terminal_show_markup_as_it_was_typed(command, tmp_path):
    random, bell = np.random.default_rng(0), "\x1b]0;title\x07"
    groups = ["=1+1", "<script>x</script>", "$a^{$", "[/red]", bell, "a&b"]
    columns = {"@label": ["-no", "<i>yes"] * 60, f"+site{bell}": random.choice(groups, 120)}
    pd.DataFrame(columns | {"score": random.normal(size=120)}).to_csv(
        tmp_path / "t.csv", index=False
    )
    out = tmp_path / "out"
    options = {"target": "@label", "positive": "<i>yes", "score": "score"}
    results = voxlens.audit(
        tmp_path / "t.csv", confounds=f"+site{bell}", **options, out=out, pdf=True
    )
    voxlens.export_figures(results, out)
    assert formulas(out) == []
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in page
    assert not re.search("<script|<i>", page)
    charts = [base64.b64decode(each) for each in re.findall(r'base64,([^"]+)', page)]
    charts += [file.read_bytes() for file in out.glob("figures/*.svg")]
    words = "".join(text for chart in charts for text in ElementTree.fromstring(chart).itertext())
    assert "<script>x" in words
    assert "$a^{$" in words

    for confound in (f"+site{bell}", "no such column"):
        flags = [f"--{name}={value}" for name, value in options.items()]
        _, printed = command(
            "audit", tmp_path / "t.csv", *flags, f"--confound={confound}", "--out", out
        )
        assert "]0;title" in printed
        assert not {"\x1b", "\x07"} & set(printed)


def test_a_progress_bar_takes_no_name_for_markup(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with showing_progress() as progress:
        progress("Running [/red]", 1, 2)
    assert "Running [/red]" in capsys.readouterr().err


def check_round_trip(folder, values):
    """A study with these ids and values is exported, and imported into a new one."""
    with create_study(folder / "one") as study:
        column = study.people.add_column("=note", Scope.PARTICIPANT)
        study.tiers.add(TierSpec("@words"))
        for number, (name, value) in enumerate(values.items()):
            recording = study.recordings.add(write_noise(folder / "audio" / f"{number}.wav"), name)
            study.people.set_field(column, study.people.find(name), value)
            segment = Segment(0, ticks(0.05), value)
            study.annotations.apply(Edit(Layer(recording, "@words"), added=(segment,)))
    voxlens.export_study(folder / "one", folder / "out", annotations="TextGrid", audio=True)
    assert {each.name for each in folder.iterdir()} == {"audio", "one", "out"}
    assert formulas(folder / "out") == []
    for name in (each.name for each in (folder / "out").glob("*/")):
        assert not re.search(r'[<>:"\\|?*\0-\x1f]|[. ]$|^(con|nul)(\.|$)', name, re.IGNORECASE)
    voxlens.import_study(folder / "two", folder / "out" / "recordings.csv")
    with open_study(folder / "two", write=False) as study:
        found = {
            each.participant: (
                each.fields["=note"],
                study.annotations.segments(Layer(each.id, "@words")),
            )
            for each in study.recordings.all()
        }
    assert found == {
        name: (value, [Segment(0, ticks(0.05), value)]) for name, value in values.items()
    }


def test_awkward_ids_and_values_come_back_from_an_export(tmp_path):
    values = [each for each in AWKWARD if each != "NA"]
    check_round_trip(tmp_path, dict(zip(AWKWARD, [*values, "x"], strict=True)))


WORDS = st.text(
    st.sampled_from("=+-@'\",;/\\.%") | st.characters(categories=["L", "N", "S"]), max_size=5
)
TEXTS = st.builds("{}k{}".format, WORDS, WORDS)


@settings(max_examples=8)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3, unique_by=lambda p: folded(p[0])))
def test_any_study_comes_back_from_its_export(pairs):
    with tempfile.TemporaryDirectory() as folder:
        check_round_trip(Path(folder), dict(pairs))


@pytest.mark.parametrize(("text", "found"), [("%", ["100%"]), ("_", ["a_b"]), ("');", ["x');--"])])
def test_a_search_takes_sql_for_text(tmp_path, text, found):
    with create_study(tmp_path / "study") as study:
        layer = Layer(study.recordings.add(write_noise(tmp_path / "a.wav"), "P1"), "it's")
        study.tiers.add(TierSpec("it's"))
        study.annotations.apply(Edit(layer, added=tuple(Segment(0, 1, each) for each in AWKWARD)))
        assert [segment.label for _, segment in study.annotations.search(text)] == found
