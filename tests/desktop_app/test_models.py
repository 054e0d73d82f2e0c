"""The Models page, and the choice of a model on the Live page."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from desktop_app.pages.live.page import LivePage
from desktop_app.pages.models.page import ModelsPage
from desktop_app.widgets.blocks import WholeTable
from desktop_app.widgets.model_card import CardDialog
from desktop_app.window import Window
from engine.classifiers.model import load_model, save_model
from engine.encoders.registry import PUBLISHED_MODELS, find_encoder
from engine.workflows.study.withdrawal import withdraw
from tests.desktop_app.studies import question, show_study
from tests.desktop_app.user import drop, finish, press, wait_until
from tests.models.lab import ACTORS, record_study


@pytest.fixture
def page(window, tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_MODELS", str(tmp_path / "library"))
    return window.go_to(ModelsPage)


def words(widget):
    return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def names(page):
    return [row[0].splitlines()[0] for row in page.cards.table.rows]


def their_model(path, encoder="whisper-tiny"):
    """The starter under another name, its weights repeated to fit the encoder."""
    model, found = load_model(), find_encoder(encoder)
    old = model.card.recipe.find_encoders()[0].width
    changes = {
        "name": "<b>Theirs</b> & co",
        "recipe": model.card.recipe.model_copy(update={"encoders": (encoder,)}),
        "encoder_identities": (found.identity,),
    }
    parameters = {
        name: np.resize(array, [found.width if size == old else size for size in array.shape])
        for name, array in model.parameters.items()
    }
    save_model(
        replace(model, card=model.card.model_copy(update=changes), parameters=parameters), path
    )
    return path


def test_one_press_trains_a_model_that_the_live_page_uses_until_someone_withdraws(
    page, window, speech_data, tmp_path, settings, answer_dialog, qtbot
):
    press(page, "Train on the study")
    assert "Open a study" in page.banner.message
    show_study(window, record_study(tmp_path / "Pilot", speech_data, list(ACTORS)[:4]))
    window.go_to(ModelsPage)
    press(page, "Train on the study")
    assert "Pilot is trained" in finish(page)
    wait_until(lambda: "4 participants" in words(page.cards))
    assert "counterbalanced" not in words(page.cards)
    answer_dialog(tmp_path / "report.html")
    press(page, "Save the report…")
    finish(page)
    assert "subtraction" in (tmp_path / "report.html").read_text()

    page.tabs.setCurrentWidget(page.compare)
    wait_until(lambda: "Not comparable" in words(page.compare))
    press(page, "Test on the study…")
    assert question(window).options["positive"] == "load"
    press(question(window), "Test")
    assert finish(page) == ""
    wait_until(lambda: "Tested on Pilot" in words(page.compare))
    assert "Record new people" in words(page.compare)
    assert list(page.compare.stage.children()[-1].findChild(WholeTable).rows[-1]) == [
        "Speakers",
        "4",
        "–",
    ]

    page.tabs.setCurrentWidget(page.cards)
    press(page, "Use on the Live page")
    models, panel = window.workspace.models, window.pages[LivePage].model_panel
    wait_until(lambda: models.ready)
    assert panel.isVisible()
    assert panel.choice.currentText() == "Pilot"
    assert "task load" in panel.notice.text()
    press(panel, "Model card")
    wait_until(lambda: panel.findChild(CardDialog))
    assert "Leaving out one participant" in words(panel.findChild(CardDialog))
    press(panel.findChild(CardDialog), "Close")
    next_launch = Window(settings)
    qtbot.addWidget(next_launch)
    assert next_launch.workspace.models.source == models.source

    open_study = window.workspace.open_study
    withdraw(open_study.study, "Zelda")
    open_study.replace(open_study.study)
    wait_until(lambda: "has withdrawn" in panel.banner.message)
    assert models.model is None
    window.go_to(ModelsPage)
    wait_until(lambda: "Outdated" in page.cards.table.rows[1][0])


def test_a_dropped_model_can_be_chosen_exported_and_removed(page, window, tmp_path, answer_dialog):
    (tmp_path / "bad.voxmodel").write_text("not a model")
    drop(window, tmp_path / "bad.voxmodel")
    assert "bad.voxmodel: This is not a model" in finish(page)
    drop(page, their_model(tmp_path / "theirs.voxmodel"))
    wait_until(lambda: len(names(page)) == 2)
    answer_dialog(tmp_path / "copy.voxmodel")
    press(page, "Export…")
    finish(page)
    assert load_model(tmp_path / "copy.voxmodel").name == "<b>Theirs</b> & co"

    panel, models = window.go_to(LivePage).model_panel, window.workspace.models
    QTest.keyClick(panel.choice, Qt.Key.Key_Down)
    wait_until(lambda: models.ready)
    assert "<b>Theirs</b>" in panel.notice.text()
    window.go_to(ModelsPage)
    press(page, "Remove…")
    press(question(window), "Remove")
    wait_until(lambda: names(page) == ["starter"] and models.ready)
    assert models.model.name == "starter"


def test_a_model_asks_before_it_downloads_its_own_encoder(no_weights, page, window, tmp_path):
    models = window.workspace.models
    models.choose(their_model(tmp_path / "theirs.voxmodel", "whisper-small"))
    panel = window.go_to(LivePage).model_panel
    wait_until(lambda: panel.banner.message)
    assert "whisper-small (967 MB). Download it now?" in panel.banner.message
    assert not models.busy
    assert not (tmp_path / "weights").exists()
    press(panel, "Download")
    wait_until(lambda: "download failed" in panel.banner.message)
    assert "whisper-small" in panel.banner.message


def test_every_encoder_is_listed_and_a_wrong_file_is_refused(
    no_weights, page, tmp_path, answer_dialog
):
    tab = page.weights
    page.tabs.setCurrentWidget(tab)
    wait_until(lambda: tab.current)
    assert [row[0] for row in tab.table.rows] == list(PUBLISHED_MODELS)
    assert tab.table.rows[0][:5] == ("whisper-tiny", "Encoder", "151 MB", "MIT", "Not downloaded")
    press(page, "Download")
    press(page, "Cancel")
    assert not tab.job.running
    (tmp_path / "other.safetensors").write_text("something else")
    answer_dialog(tmp_path / "other.safetensors")
    press(page, "Use a file…")
    assert "checksum differs" in finish(page)
