"""Which device the long jobs use, and why it is not the GPU where there is one."""

from functools import partial

from PySide6.QtCore import Signal

from desktop_app.jobs.job import Job
from desktop_app.widgets.controls import Label, plain_tooltip, set_style
from engine.encoders.device_status import Watcher, device_status, watchers
from engine.encoders.graphics_card import DeviceStatus

_ON_THE_GPU = "Long jobs use this GPU. Live scores and short recordings use the CPU."
_ON_THE_CPU = "All work is done on the CPU."


class DeviceLabel(Label):
    _announced = Signal(object)

    def __init__(self) -> None:
        super().__init__(role="muted", wrap=True)
        self._announced.connect(self._show)
        watchers.append(watcher := self._announced.emit)
        self.destroyed.connect(partial(_stop_watching, watcher))
        self._asking = Job(self)
        self._asking.succeeded.connect(self._show)
        self._asking.failed.connect(self._show_error)
        self._asking.start("Looking for a GPU", lambda _: device_status())

    def _show(self, status: DeviceStatus) -> None:
        device = "GPU" if status.card else "CPU"
        self.setText(f"Using the {device}\n{status.card or status.fault}".strip())
        explanation = status.notice or (_ON_THE_GPU if status.card else _ON_THE_CPU)
        self.setToolTip(plain_tooltip(explanation))
        self.setAccessibleDescription(explanation)
        set_style(self, "role", "alert" if status.fault else "muted")

    def _show_error(self, error: Exception) -> None:
        self.setText(str(error))
        set_style(self, "role", "alert")


def _stop_watching(watcher: Watcher, *_: object) -> None:
    watchers.remove(watcher)
