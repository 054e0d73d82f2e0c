import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.interviewer import splice
from engine.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE = [
    "README.md",
    "docs/command-line.md",
    "docs/python-api.md",
    "docs/studies.md",
    "docs/journeys/audit.md",
    "docs/journeys/record.md",
    "docs/journeys/compare.md",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def write_interviews(cohort):
    clips = cohort.groupby(["speaker", "stress"])["file"].agg(list)
    interviewer, *people = sorted(set(cohort["speaker"]))
    rows = ["participant,group,sex"]
    for number, person in enumerate(people):
        turns = [clips[interviewer, "0"][number % 6 :][:2], clips[person, str(number % 2)][:2]]
        splice(Path("interviews", f"{person}.wav"), turns)
        rows.append(f"{person},{number % 2},{'FM'[number // 6]}")
    Path("participants.csv").write_text("\n".join(rows))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_examples_run(name, small_cohort, voice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small_cohort.groupby(["speaker", "stress"]).head(2).to_csv("cohort.csv", index=False)
    people = [f"{n % 2},{n % 7},{20 + n},{'FM'[n // 30]}" for n in range(60)]
    Path("scores.csv").write_text("\n".join(["diagnosis,score,age,sex", *people]))
    soundfile.write("calm.wav", voice["calm"], 16000)
    soundfile.write("interview.wav", voice["angry"], 16000)
    soundfile.write("take.wav", np.concatenate([voice["calm again"], voice["angry"]]), 16000)
    lines = "".join(blocks(ROOT / name, "sh")).replace(".venv/bin/", "").splitlines()
    if "participants.csv" in "".join(lines):
        write_interviews(small_cohort)
    commands = [shlex.split(line) for line in lines if line.startswith("voxlens ")]
    programs = blocks(ROOT / name, "python")
    assert commands or programs
    for command in commands:
        monkeypatch.setattr(sys, "argv", command)
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == 0, command
    for program in programs:
        exec(program, {})
