import hashlib
import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLabel, QMenu

from desktop_app.help import checkup_dialog, places
from desktop_app.jobs import faults
from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.pages.models import weights_tab
from desktop_app.pages.models.page import ModelsPage
from desktop_app.pages.protocol.participant.window import ParticipantWindow
from desktop_app.unexpected import UnexpectedErrors
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.question import Question
from engine.encoders import registry
from engine.encoders.transcriber import Transcriber
from engine.encoders.weights import PublishedWeights
from engine.progress import ignore_progress
from engine.workflows.doctor.checkup import MICROPHONE_PROBE
from engine.workflows.doctor.libraries import window_probes
from engine.workflows.doctor.probing import run_probes
from engine.workflows.doctor.results import Check, Checkup
from tests.desktop_app import worker_tasks
from tests.desktop_app.user import choose, finish, press, wait_until


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_LOGS", str(tmp_path / "logs"))
    monkeypatch.setattr(faults, "_counts", Counter())
    return tmp_path / "logs" / "errors.log"


@pytest.fixture
def toy(no_weights, monkeypatch):
    weights = PublishedWeights("toy", "a/toy", "main", hashlib.sha256(b"toy").hexdigest(), 3, "MIT")
    for models in (registry.PUBLISHED_MODELS, registry.TRANSCRIBERS):
        monkeypatch.setitem(models, "toy", Transcriber(weights))
    weights.path.parent.mkdir(parents=True)
    weights.path.write_bytes(b"toy")
    return weights


def help_menu(window):
    return next(menu for menu in window.findChildren(QMenu) if menu.title() == "&Help")


def slip():
    raise KeyError("P017")


def test_faults_everywhere_make_one_dialog_that_waits_for_the_participant(window, log, qtbot):
    qtbot.addWidget(view := ParticipantWindow())
    with UnexpectedErrors(window.banner, window.workspace) as errors:
        window.workspace.set_recording(window, True)
        for _ in range(12):
            QTimer.singleShot(0, slip)
        threading.Thread(target=lambda: slip()).start()
        for task in (worker_tasks.slip, worker_tasks.crash):
            job = ProcessJob(window)
            job.start("", task)
            wait_until(lambda job=job: not job.running)
            job.shut_down()
        wait_until(lambda: errors.dialog and "code 139" in errors.dialog.details.toPlainText())
        errors._show_if_alone()
        assert not errors.dialog.isVisible()
        view.show()
        window.workspace.set_recording(window, False)
        errors._show_if_alone()
        assert not errors.dialog.isVisible()
        view.hide()
        press(errors.dialog, "Copy details")
        assert not errors.dialog.isModal()
    copied, logged = QGuiApplication.clipboard().text(), log.read_text()
    assert (copied.count("Unexpected error"), logged.count("Unexpected error")) == (4, 5)
    assert "10 times now" in logged
    assert "desktop_app/jobs/worker.py" in logged
    assert "P017" not in copied + logged


def test_the_help_menu_opens_what_is_installed_or_says_why_not(qtbot, tmp_path, monkeypatch):
    qtbot.addWidget(banner := Banner())
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.fileName()))
    monkeypatch.setattr(places, "installed_folder", lambda: tmp_path)
    places.open_manual(banner)
    assert "No program" in banner.message
    monkeypatch.setattr(places, "RESOURCES", tmp_path / "resources")
    places.open_manual(banner)
    assert "without its manual" in banner.message
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual" / "index.html").touch()
    places.open_manual(banner)
    assert opened == ["docs", "index.html"]


def test_the_checkup_puts_problems_first_and_is_copied(window, monkeypatch):
    areas = {"Disk": [Check("Log", "ok", "Fine"), Check("Cache", "problem", "<b>Full", "Empty it")]}
    monkeypatch.setattr(checkup_dialog, "ProcessJob", Job)
    monkeypatch.setattr(checkup_dialog, "doctor", lambda _: Checkup("Voxlens", areas))
    choose(help_menu(window), "Check this computer")
    press(dialog := window.findChild(checkup_dialog.CheckupDialog), "Copy report")
    assert "To fix: Empty it" in QGuiApplication.clipboard().text()
    titles = [each.text() for each in dialog.findChildren(QLabel) if "Disk:" in each.text()]
    assert titles == ["Disk: Cache (problem)", "Disk: Log"]
    dialog.reject()
    choose(help_menu(window), "About")
    press(window, "Copy the citation")
    assert "Voxlens, version" in QGuiApplication.clipboard().text()


def test_the_doctor_hears_sound_silence_and_a_frozen_server(microphone, tmp_path):
    def check(probe=MICROPHONE_PROBE):
        found = run_probes("", [probe], ignore_progress)[-1]
        return f"{found.status}: {found.finding}"

    assert check().startswith("note: default gives only zeros")
    soundfile.write(tmp_path / "tone.wav", 0.1 * np.sin(np.arange(60 * 8000)), 8000)
    microphone.play(tmp_path / "tone.wav")
    assert check().startswith("ok: Sound arrives")
    microphone.freeze()
    assert check(replace(MICROPHONE_PROBE, patience_s=1)).startswith("note: It stopped, or gave no")


def test_the_doctor_starts_qt():
    assert run_probes("", window_probes()[:1], ignore_progress)[0].status == "ok"


def test_a_pack_is_made_and_added_on_the_models_page(
    request, answer_dialog, tmp_path, monkeypatch, toy
):
    monkeypatch.setattr(weights_tab, "ProcessJob", Job)
    window = request.getfixturevalue("window")
    page = window.go_to(ModelsPage)
    page.tabs.setCurrentWidget(page.weights)
    wait_until(lambda: page.weights.packs.entries)
    answer_dialog(tmp_path / "lab.voxpack")
    press(page, "Make a pack…")
    press(question := page.findChild(Question), "Save as…")
    assert question.banner.message == "Tick at least one."
    next(each for each in question.findChildren(QCheckBox) if "toy" in each.text()).click()
    press(question, "Save as…")
    assert "holds toy (licence: MIT)" in finish(page)
    toy.path.unlink()
    window.open(tmp_path / "lab.voxpack")
    assert finish(page) == "Added toy (licence: MIT)."
    assert toy.path.read_bytes() == b"toy"
