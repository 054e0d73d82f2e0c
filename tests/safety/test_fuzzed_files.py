"""Each damaged file gives a sound result or a VoxlensError. tests/exchange has annotation files."""

import json
import math
import random
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import PurePosixPath

import numpy as np
import pytest

import voxlens
from engine.annotations.tiers import Segment
from engine.audio.take_log import Gap, Marker, TakeLog, log_path, read_log, write_log
from engine.classifiers.model import STARTER, load_model
from engine.errors import VoxlensError
from engine.reports.sections import model_card
from engine.study.importing.name_patterns import NamePattern
from engine.study.store.annotations import Edit, Layer
from engine.study.store.people import Scope
from engine.study.store.study import create_study, open_study
from engine.study.store.tiers import Label, TierSpec
from engine.workflows.protocol.visit import begin_visit
from tests.desktop_app.studies import write_noise
from tests.protocols.sittings import brief, record
from tests.safety.damage import ODD_VALUES, damaged_json

TRIALS = 200


def outcomes(attempt, trials):
    """What the attempts that were not refused gave. Both must happen."""
    chance, results = random.Random(1), []
    for _ in range(trials):
        with suppress(VoxlensError):
            results.append(attempt(chance))
    assert 0 < len(results) < trials
    return results


def test_take_logs(tmp_path):
    take = tmp_path / "take.wav"
    started = datetime(2026, 1, 1, tzinfo=UTC)
    write_log(
        take, TakeLog(started, 16_000, {"a": "b"}, (Gap(1, 2),), (Marker(3, "m"),), ((0, 1),))
    )
    text = log_path(take).read_text()

    def attempt(chance):
        log_path(take).write_text(damaged_json(text, chance))
        return read_log(take)

    for log in outcomes(attempt, TRIALS):
        assert math.isfinite(log.lost_s + sum(map(sum, log.baselines)))


def test_model_cards_and_headers(tmp_path):
    content = STARTER.read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")

    def attempt(chance):
        header = content[8:end].decode()
        if chance.random() < 0.75:
            parts = json.loads(header)
            parts["__metadata__"]["voxlens"] = damaged_json(
                parts["__metadata__"]["voxlens"], chance
            )
            header = json.dumps(parts)
        else:
            header = damaged_json(header, chance)
        (tmp_path / "m").write_bytes(
            len(header).to_bytes(8, "little") + header.encode() + content[end:]
        )
        return load_model(tmp_path / "m")

    for model in outcomes(attempt, TRIALS):
        assert list(model_card.card_blocks(model.card))


def test_name_patterns():
    pieces = ["{speaker}"] * 4 + ["{a}", "{b:2}", "{b:0}", "{ }", "{:1}", *"{}*/\\_-.([$^|?\0\né"]

    def attempt(chance):
        pattern = NamePattern("".join(chance.choices(pieces, k=chance.randint(1, 6))))
        name = "".join(chance.choices("ab_-/é(", k=chance.randint(1, 12))) + "x.wav"
        return name, pattern.speaker(PurePosixPath(name))

    found = outcomes(attempt, 2 * TRIALS)
    assert any(speaker for _, speaker in found)
    assert all(speaker in name and "/" not in speaker for name, speaker in found)


@pytest.fixture
def full_study(tmp_path):
    with create_study(tmp_path / "full") as study:
        number = study.recordings.add(write_noise(tmp_path / "a.wav"), "P1")
        study.recordings.add(write_noise(tmp_path / "b.wav"), "P2", link=True)
        age = study.people.add_column("age", Scope.PARTICIPANT)
        for value in ("30", "31"):
            study.conflicts.offer_field(age, 1, value, "sheet")
        study.tiers.add(TierSpec("mood", labels=(Label("calm", "#0072b2"),)))
        study.annotations.apply(Edit(Layer(number, "mood"), added=(Segment(0, 10, "calm"),)))
        study.conflicts.offer_layer(Layer(number, "mood"), [Segment(0, 9, "low")], set(), "other")
        study.outputs.add("model", "ours", "", STARTER.read_bytes(), ["P1"])
        visit = begin_visit(study, brief(), "P1", consent_by="RA")
        record(study, visit, "calm", np.zeros(1600))
    return study.folder


def test_studies(full_study, tmp_path):
    with closing(sqlite3.connect(full_study / "study.sqlite")) as connection:
        cells = [
            (table, column, value)
            for (table,) in connection.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table'"
            )
            for _, column, *_ in connection.execute(f"PRAGMA table_info({table})")
            for (value,) in connection.execute(f'SELECT "{column}" FROM {table} LIMIT 1')
        ]

    def attempt(chance):
        table, column, value = chance.choice(cells)
        if isinstance(value, str) and value[:1] in ("[", "{") and chance.random() < 0.8:
            value = damaged_json(value, chance)
        else:
            value = chance.choice([b"\xff", *ODD_VALUES[:6], *ODD_VALUES[7:14], "../x"])
        work = tmp_path / "work"
        shutil.rmtree(work, ignore_errors=True)
        theirs = shutil.copytree(full_study, work / "theirs")
        with closing(sqlite3.connect(theirs / "study.sqlite", isolation_level=None)) as connection:
            connection.execute("PRAGMA ignore_check_constraints = ON")
            with suppress(sqlite3.IntegrityError):
                connection.execute(f'UPDATE {table} SET "{column}" = ?', [value])
        create_study(work / "ours").close()
        voxlens.merge_study(work / "ours", theirs)
        voxlens.export_study(theirs, work / "export", annotations="eaf", audio=True)
        with open_study(theirs, write=False) as study:
            for conflict in study.conflicts.all():
                conflict.in_words()
        return voxlens.withdraw(theirs, "P1")

    assert all(each.participant == "P1" for each in outcomes(attempt, TRIALS // 10))


def test_a_name_pattern_does_not_try_every_way_to_cut_a_long_name():
    pattern = NamePattern("{speaker}{a}{b}{c}{d}{e}{f}*x")
    assert pattern.read(PurePosixPath("a" * 250)) is None
