"""Whatever ends a take early, what was recorded reaches the study and the visit can go on."""

import errno
import shutil

import pytest
import soundfile

from desktop_app.pages.protocol.page import ProtocolPage
from desktop_app.window import Window
from engine.audio.growing_wav import GrowingWav
from tests.desktop_app.protocol.assistant import Assistant, words_in
from tests.desktop_app.user import press, wait_until

pytestmark = pytest.mark.usefixtures("microphone", "broken_model")


def begin_take(assistant):
    assistant.start()
    take = assistant.sitting.performance.session.take
    wait_until(lambda: take.seconds > 0.2)
    return take


def filed_lengths(assistant):
    """In frames, by take."""
    recordings = assistant.study.recordings
    takes = (recordings.get(each.recording) for each in assistant.study.attempts.all())
    return [soundfile.info(recordings.path(each)).frames for each in takes]


def test_a_full_disk_and_a_lost_microphone_each_keep_the_take_so_far(
    assistant, microphone, monkeypatch
):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    assistant.prepare("story")
    assistant.admit("P01")
    page = assistant.page
    first = begin_take(assistant)
    with monkeypatch.context() as disk:
        disk.setattr(GrowingWav, "append", no_room)
        wait_until(lambda: "No space left" in page.banner.message)
    assert "is kept" in page.banner.message

    second = begin_take(assistant)
    microphone.unplug()
    wait_until(lambda: page.source.microphone is None)
    assistant.wait_for_filing()
    assert "The microphone" in page.banner.message
    assert "is kept" in page.banner.message
    assert filed_lengths(assistant) == [first.frames, second.frames]
    assert "cut short" in words_in(page.view.step)

    microphone.plug_in()
    press(page, "Look again")
    assert begin_take(assistant).frames


def test_closing_the_study_or_the_window_or_a_crash_loses_no_take(
    assistant, window, settings, qtbot, microphone, tmp_path, answer_dialog
):
    assistant.prepare("story", "mood")
    assistant.admit("P01")
    first = begin_take(assistant)
    window.studies.close()
    assert assistant.theirs is None
    assert "interrupted" in assistant.page.banner.message

    assistant.open_study()
    press(assistant.page, "Continue this visit")
    assert assistant.sitting.step.name == "story"
    second = begin_take(assistant)
    # The files as a kill would leave them: never closed, and held by nobody.
    killed = shutil.copytree(
        second.path.parent,
        tmp_path / "killed",
        ignore=lambda _, names: [name for name in names if not name.startswith(second.path.stem)],
    )
    window.close()
    assert second.log.ended == "stopped"
    for file in killed.iterdir():
        shutil.copy(file, second.path.with_name("1-" + "0" * 32 + "".join(file.suffixes)))

    qtbot.addWidget(again := Window(settings))
    again.show()
    assistant = Assistant(again, microphone, tmp_path, answer_dialog)
    again.studies.open(assistant.folder)
    wait_until(lambda: assistant.study and len(assistant.study.attempts.all()) == 3)
    assistant.wait_for_filing()
    assert again.pages[ProtocolPage].isVisible()
    assert "Recovered" in assistant.page.banner.message
    lengths = filed_lengths(assistant)
    assert {first.frames, second.frames} <= set(lengths)
    assert min(lengths) > 0.2 * first.rate
    assert assistant.study.unfiled.all() == []
