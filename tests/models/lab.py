"""A study recorded with a protocol, in which acted anger stands in for load."""

import numpy as np

from engine.audio.decoding import read_audio
from engine.protocols.loading import parse_protocol
from engine.study.store.people import Scope
from engine.study.store.study import create_study
from engine.workflows.protocol.visit import begin_visit
from tests.protocols.sittings import RATE, TEXT, record

NUMBERS = """
[[steps]]
name = "{name}"
kind = "subtraction"
task = "subtraction"
condition = "{condition}"
title = "Numbers"
instructions = "Count."
seconds = 3
pace = 1
start = 872
subtract = 17
"""
PROTOCOL = (
    TEXT.replace("twins = true", "twins = {twins}").replace('tasks = ["stroop"]', "")
    + NUMBERS.format(name="counting", condition="easy")
    + NUMBERS.format(name="sums", condition="load")
)
CLIPS = {
    "calm": "a0[1-4]N",
    "matching": "b0[12]N",
    "clashing": "b0[12]W",
    "counting": "b[01][039]N",
    "sums": "b[01][039]W",
}
ACTORS = {
    "Quillon": ("03", "male"),
    "Ysolde": ("08", "female"),
    "Tancred": ("11", "male"),
    "Zelda": ("13", "female"),
    "Osric": ("15", "male"),
}


def record_study(folder, speech_data, names, *, counterbalanced=True, skipped=()):
    """`skipped` holds (participant, step)."""
    source = PROTOCOL.replace("{twins}", str(counterbalanced).lower())
    protocol = parse_protocol(source, "lab.toml")
    with create_study(folder) as study:
        sex = study.people.add_column("Sex", Scope.PARTICIPANT)
        for name in names:
            actor, value = ACTORS[name]
            visit = begin_visit(study, protocol, name, consent_by="the assistant")
            study.people.set_field(sex, study.people.find(name), value)
            for step in visit.steps:
                if step.recorded and (name, step.name) not in skipped:
                    files = sorted(speech_data.glob(f"emodb/audio/{actor}{CLIPS[step.name]}*"))
                    clips = [read_audio(file, rate=RATE).samples for file in files]
                    samples = np.resize(np.concatenate(clips), step.frames(RATE))
                    assert record(study, visit, step.name, 0.5 * samples).usable
    return folder
