from desktop_app.jobs.job import ProcessJob
from desktop_app.widgets.device_label import DeviceLabel
from engine.encoders import device_status
from engine.encoders.graphics_card import DeviceStatus
from tests.desktop_app.user import wait_until
from tests.desktop_app.worker_tasks import lose_the_gpu


def shown(qtbot):
    qtbot.addWidget(label := DeviceLabel())
    wait_until(label.text)
    return label


def test_it_names_the_card_and_then_why_a_worker_gave_it_up(qtbot, monkeypatch):
    monkeypatch.delenv("VOXLENS_DEVICE", raising=False)
    monkeypatch.setattr(device_status, "ask_driver", lambda: DeviceStatus(card="NVIDIA T4"))
    label = shown(qtbot)
    assert label.text() == "Using the GPU\nNVIDIA T4"
    job = ProcessJob(label)
    job.start("Listening", lose_the_gpu)
    wait_until(lambda: not job.running)
    job.shut_down()
    assert label.text() == "Using the CPU\nThe GPU failed."
    assert "&lt;launch failure&gt;" in label.toolTip()


def test_it_follows_the_setting(qtbot, monkeypatch):
    monkeypatch.setenv("VOXLENS_DEVICE", "cpu")
    assert shown(qtbot).text() == "Using the CPU"
    monkeypatch.setenv("VOXLENS_DEVICE", "tpu")
    assert "Set it to auto, cpu or cuda" in shown(qtbot).text()
