"""The lanes, one above another, with the keys that move the cursor."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.timeline.score_lane import ScoreLane
from desktop_app.pages.recordings.timeline.sound import Sound
from desktop_app.pages.recordings.timeline.sound_lanes import (
    ProsodyLane,
    SpectrogramLane,
    WaveformLane,
)
from desktop_app.pages.recordings.timeline.tier_lane import ROW_HEIGHT
from desktop_app.pages.recordings.timeline.tier_mouse import EditableTierLane
from desktop_app.pages.recordings.timeline.time_lanes import OverviewLane, RulerLane
from desktop_app.widgets.layout import column, scrolling
from desktop_app.widgets.slot import discard

KEY_STEP = 0.01
TIERS_SHARE = 0.45
LAYOUT_MS = 50
"""A new lane has no place to scroll to until Qt has laid it out."""


class Timeline(QFrame):
    label_requested = Signal()
    settings_requested = Signal()

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self.view = sheet, sheet.view
        self.sound = Sound(self.view)
        self.overview = OverviewLane(self.view, self.sound)
        self.waveform = WaveformLane(self.view, self.sound)
        self.scores = ScoreLane(self.view)
        self.tiers: list[EditableTierLane] = []
        self._tier_column = column(gap=0)
        self._tier_area = scrolling(self._tier_column, "Tiers", tab_stop=False)
        self._tier_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = column(self.overview, gap=0)
        layout.addSpacing(4)
        layout.addWidget(self.waveform, 6)
        layout.addWidget(SpectrogramLane(self.view, self.sound), 8)
        layout.addWidget(ProsodyLane(self.view, self.sound), 5)
        layout.addWidget(self.scores)
        layout.addWidget(self._tier_area, 100)  # Tiers have first claim, up to their share.
        layout.addWidget(RulerLane(self.view))
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline")
        self.setAccessibleDescription("The Keys tab lists what each key does here.")
        sheet.rebuilt.connect(self._show_tiers)
        sheet.changed.connect(self._fit_tiers, Qt.ConnectionType.QueuedConnection)
        self._laid_out = QTimer(self, singleShot=True, interval=LAYOUT_MS)
        self._laid_out.timeout.connect(self._reveal_tier)
        sheet.chosen.connect(self._laid_out.start)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        view = self.view
        places: dict[int, float] = {
            Qt.Key.Key_Left: view.cursor - KEY_STEP * view.width,
            Qt.Key.Key_Right: view.cursor + KEY_STEP * view.width,
            Qt.Key.Key_PageUp: view.cursor - view.width,
            Qt.Key.Key_PageDown: view.cursor + view.width,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: view.duration,
        }
        if (place := places.get(event.key())) is None:
            super().keyPressEvent(event)
            return
        extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        view.select(view.anchor if extending else place, place)
        view.reveal(view.reach, view.reach)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.resize(self.contentsRect().width())
        self._fit_tiers()

    def _show_tiers(self) -> None:
        discard(*self.tiers)
        self.tiers = [EditableTierLane(self._sheet, track) for track in self._sheet.tracks]
        for lane in self.tiers:
            lane.label_requested.connect(self.label_requested)
            lane.settings_requested.connect(self.settings_requested)
            self._tier_column.addWidget(lane)
            lane.show()
        self._fit_tiers()

    def _fit_tiers(self) -> None:
        wanted = sum(lane.minimumHeight() for lane in self.tiers)
        least = min(wanted, ROW_HEIGHT)
        self._tier_area.setMinimumHeight(least)
        self._tier_area.setMaximumHeight(max(least, min(wanted, int(self.height() * TIERS_SHARE))))

    def _reveal_tier(self) -> None:
        for lane in self.tiers:
            if lane.track is self._sheet.track:
                self._tier_area.ensureWidgetVisible(lane, 0, 0)
