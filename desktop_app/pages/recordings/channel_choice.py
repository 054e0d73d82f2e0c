"""Which channel to hear, where each person has their own."""

from collections.abc import Callable

from desktop_app.pages.recordings.recording import Recording
from desktop_app.widgets.controls import Choice


class ChannelChoice(Choice):
    def __init__(self, choose: Callable[[int | None], None]) -> None:
        super().__init__("Channel")
        self.setMinimumWidth(140)
        self.setToolTip("Show, play and score one channel alone")
        self.activated.connect(lambda place: choose(place or None))

    def show_for(self, recording: Recording | None, changeable: bool) -> None:
        channels, chosen = (recording.channels, recording.channel or 0) if recording else (1, 0)
        names = ["All channels", *(f"Channel {number + 1}" for number in range(channels))]
        self.offer(names, names[chosen] if chosen <= channels else None)
        self.setEnabled(changeable)
        self.setHidden(channels == 1 and not chosen)
