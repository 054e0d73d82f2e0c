"""A brief protocol, and takes for it without a microphone."""

import numpy as np

from engine.protocols.loading import load_protocol, parse_protocol
from engine.workflows.protocol.filing import file_take
from engine.workflows.protocol.visit import new_take

RATE = 16_000
STEPS = """
[[steps]]
name = "calm"
kind = "reading"
condition = "baseline"
title = "Calm"
instructions = "Read."
seconds = 5
prompts = ["One.", "Two."]

[[steps]]
name = "matching"
kind = "stroop"
task = "stroop"
condition = "easy"
title = "Colours"
instructions = "Name the ink."
seconds = 3
pace = 1

[[steps]]
name = "clashing"
kind = "stroop"
task = "stroop"
condition = "load"
title = "Colours"
instructions = "Name the ink."
seconds = 3
pace = 1
ratings = ["stress"]

[[steps]]
name = "pause"
kind = "rest"
title = "Rest"
instructions = "Rest."
seconds = 60
prompts = ["Rest."]
"""
TEXT = load_protocol("short").source.split("[[steps]]")[0].replace(', "subtraction"', "") + STEPS


def brief(old="", new=""):
    assert old in TEXT
    return parse_protocol(TEXT.replace(old, new, 1), "brief.toml")


def start(study, visit, name, samples, rate=RATE):
    """A take that is still open, with as much of `samples` as the step has time for."""
    step = visit.protocol.step(name)
    take = new_take(study, visit, step, rate)
    take.write(np.asarray(samples[: step.frames(rate)], dtype=np.float32))
    return take


def finish(study, take):
    take.close()
    return file_take(study, take.path)


def record(study, visit, name, samples, rate=RATE):
    return finish(study, start(study, visit, name, samples, rate))


def conditions(study):
    """Each labelled recording's name, with its condition."""
    return {
        study.recordings.get(layer.recording).name: segments[0].label
        for layer, segments in study.annotations.layers(tier="condition").items()
    }
