import multiprocessing
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QObject, QTimer

from desktop_app.jobs import building
from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.threads import wait_for_threads
from engine.errors import MissingWeightsError, VoxlensError
from tests.desktop_app import worker_tasks
from tests.desktop_app.user import PATIENCE_S, wait_until


@pytest.fixture
def owner(qapp):
    return QObject()


@pytest.fixture
def job(owner):
    job = ProcessJob(owner)
    yield job
    job.shut_down()


def heard(signal):
    emissions = []
    signal.connect(lambda *values: emissions.append(values))
    return emissions


def outcome(job, task):
    results, errors = heard(job.succeeded), heard(job.failed)
    job.start("Starting", task)
    wait_until(lambda: not job.running)
    return (results + errors)[0][0]


def test_a_result_that_was_overtaken_is_dropped(owner, qapp):
    job, release = Job(owner), threading.Event()
    results = heard(job.succeeded)
    job.start("Slow", lambda progress: release.wait())
    assert outcome(job, lambda progress: "fresh") == "fresh"
    release.set()
    wait_for_threads(PATIENCE_S)
    qapp.processEvents()
    assert results == [("fresh",)]


def test_a_result_already_on_its_way_is_dropped_by_cancelling(owner, qapp):
    job = Job(owner)
    results = heard(job.succeeded)
    job.start("Quick", lambda progress: "done")
    wait_for_threads(PATIENCE_S)
    job.cancel()
    qapp.processEvents()
    assert results == []


def test_work_runs_in_one_other_process_with_progress(job):
    steps = heard(job.progressed)
    pid = outcome(job, worker_tasks.own_pid)
    assert pid != os.getpid()
    assert steps == [("Starting", 0, 0), ("Counting", 3 * 2**31, 4 * 2**31)]
    assert outcome(job, worker_tasks.own_pid) == pid


def test_cancelling_kills_the_worker_in_silence(job):
    steps, errors = heard(job.progressed), heard(job.failed)
    job.start("Starting", worker_tasks.hang)
    wait_until(lambda: len(steps) == 2)
    job.cancel()
    wait_until(lambda: not multiprocessing.active_children())
    assert outcome(job, worker_tasks.own_pid) != steps[1][1]
    assert errors == []


def test_errors_and_crashes_come_back_and_work_goes_on(job):
    assert isinstance(outcome(job, worker_tasks.refuse), MissingWeightsError)
    assert outcome(job, worker_tasks.slip).trace.startswith("KeyError\n  desktop_app/jobs/worker")
    crash = outcome(job, worker_tasks.crash)
    assert isinstance(crash, VoxlensError)
    assert "exit code 139" in str(crash)
    assert outcome(job, worker_tasks.own_pid) != os.getpid()


def test_the_worker_dies_with_a_window_that_is_killed():
    script = (
        "import os\n"
        "from desktop_app.jobs.worker import Worker\n"
        "from tests.desktop_app.worker_tasks import hang\n"
        "Worker().run(hang, lambda *_: os._exit(9))"
    )
    # The worker shares the output pipe, so this returns only when it too has gone.
    ended = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        timeout=PATIENCE_S,
    )
    assert ended.returncode == 9


def test_a_view_is_imported_off_the_gui_thread_and_built_once_before_the_outcome(
    owner, tmp_path, monkeypatch
):
    (tmp_path / "late_view.py").write_text("import threading\nON = threading.current_thread()")
    monkeypatch.syspath_prepend(tmp_path)
    job, events = Job(owner), []
    job.prepare_views("late_view", build=lambda: events.append(threading.current_thread()))
    job.succeeded.connect(events.append)
    for answer in ("first", "second"):
        outcome(job, lambda _, answer=answer: answer)
    assert events == [threading.main_thread(), "first", "second"]
    assert sys.modules.pop("late_view").ON is not threading.main_thread()


def test_an_outcome_is_dropped_if_its_job_is_cancelled_while_its_view_is_built(owner):
    job = Job(owner)
    results = heard(job.succeeded)
    job.prepare_views(build=job.cancel)
    job.start("Starting", lambda _: "stale")
    wait_until(lambda: not job.running)
    assert outcome(job, lambda _: "fresh") == "fresh"
    assert results == [("fresh",)]


def test_other_events_come_between_the_steps_of_building(owner, monkeypatch):
    monkeypatch.setattr(building, "TURN_S", -1)
    events = []

    def steps():
        for number in range(2):
            events.append(number)
            QTimer.singleShot(0, lambda: events.append("other"))
            yield

    work = building.Building(owner, steps())
    wait_until(lambda: not work.running)
    assert events == [0, "other", 1, "other"]
