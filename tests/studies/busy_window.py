"""For each line read, starts a process that edits and imports until it is killed.

Each prints what the window would have shown as done. Forking saves importing 200 times.
"""

import itertools
import os
import sys
from pathlib import Path

import numpy as np
import soundfile

from desktop_app.state.open_study import OpenStudy
from engine.annotations.tiers import Segment
from engine.study.importing.preview import ImportRequest, preview_import
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import open_study
from engine.workflows.study.importing import run_import


def say(*words):
    os.write(1, (" ".join(map(str, words)) + "\n").encode())


def work(folder, life):
    window = OpenStudy(None)
    window.replace(open_study(folder))
    layer = Layer(1, "marks")
    say("ready", os.getpid())
    for step in itertools.count():
        name = f"{life}-{step}"
        if step % 3 == life % 3:
            file = Path(folder).with_name(f"p{life % 7}_{name}.wav")
            soundfile.write(file, np.random.default_rng([life, step]).random(40_000), 8000)
            run_import(window.study, preview_import(ImportRequest((file,), "{speaker}_*")))
            say("imported", file.name)
        # Two segments in one edit, so that half an edit would show.
        elif window.edit(name, Edit(layer, added=(Segment(0, 1, name), Segment(1, 2, name)))):
            say("edited", name)


for line in sys.stdin:
    if not (child := os.fork()):
        work(sys.argv[1], int(line))
    os.waitpid(child, 0)
    say("dead")
