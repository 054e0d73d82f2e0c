"""Each rater's version of one segment, in lanes under its waveform."""

from collections.abc import Callable, Sequence
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from desktop_app.theme.appearance import appearance
from desktop_app.widgets.controls import Button, Label, plain_tooltip
from desktop_app.widgets.layout import column, scrolling
from desktop_app.widgets.plot import faded
from desktop_app.widgets.slot import discard
from desktop_app.wording import clock
from engine.annotations.disagreements import Case
from engine.annotations.tiers import SECOND, Segment
from engine.audio.display import Excerpt, Outline
from engine.audio.samples import Audio
from engine.reports.agreement import Agreement, final_text, rating_text, version_text

NAME_WIDTH = 124
LANE_HEIGHT = 34
LEAST_CONTEXT_S = 1.0
Align = Qt.AlignmentFlag


def view_of(case: Case, duration: int) -> tuple[float, float]:
    """The seconds on show: the segment with some context."""
    start, end = case.unit.start / SECOND, case.unit.end / SECOND
    context = max(LEAST_CONTEXT_S, (end - start) / 4)
    return max(0, start - context), max(min(end + context, duration / SECOND), end, context)


class _Strip(QWidget):
    """Something drawn against the time on show."""

    def __init__(self) -> None:
        super().__init__()
        self.view = (0.0, 1.0)

    def x_of(self, seconds: float) -> float:
        first, last = self.view
        # Far outside the widget, Qt's drawing slows down and overflows.
        return min(max((seconds - first) / (last - first), -0.1), 1.1) * self.width()

    def box(self, start: int, end: int, inset: float = 0) -> QRectF:
        left, right = self.x_of(start / SECOND), self.x_of(end / SECOND)
        return QRectF(left, inset, right - left, self.height() - 2 * inset)


class _Sound(_Strip):
    def __init__(self) -> None:
        super().__init__()
        self.waveform: tuple[Outline, Excerpt] | None = None
        self.span, self.fault = (0, 0), ""
        self.heard: float | None = None
        self.setMinimumHeight(56)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Waveform")

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, (first, last), whole = appearance().colours, self.view, self.rect()
        with QPainter(self) as painter:
            painter.fillRect(whole, colours.window)
            painter.fillRect(self.box(*self.span).adjusted(-1, 0, 1, 0), colours.speech_fill)
            painter.setPen(colours.waveform)
            if self.waveform:
                outline, clip = self.waveform
                times, values = outline.line(0, len(clip.samples) / clip.rate, self.width(), clip)
                heights = (1 - 0.8 * values / max(outline.peak, 1e-3)) * self.height() / 2
                painter.drawPath(pg.arrayToQPath(times / (last - first) * self.width(), heights))
            painter.drawText(whole, Align.AlignCenter | Qt.TextFlag.TextWordWrap, self.fault)
            painter.setPen(colours.muted)
            for side, time in ((Align.AlignLeft, first), (Align.AlignRight, last)):
                painter.drawText(whole.adjusted(4, 2, -4, 0), side, clock(time, 2))
            if self.heard is not None:
                painter.fillRect(QRectF(self.x_of(self.heard), 0, 2, self.height()), colours.orange)


class Lane(_Strip):
    """The segments in question are coloured, and their neighbours are grey."""

    def __init__(self) -> None:
        super().__init__()
        self.others: Sequence[Segment] = ()
        self.own: Sequence[Segment] = ()
        self.label_colours: dict[str, str] = {}
        self.span, self.absence = (0, 0), ""
        self.setFixedHeight(LANE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = appearance().colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for segment in self.others:
                self._draw(painter, segment, colours.disabled, colours.muted, 0.14)
            for segment in self.own:
                colour = self.label_colours.get(segment.label, colours.blue)
                self._draw(painter, segment, colour, colours.text, 0.3)
            if not self.own:
                box = self.box(*self.span, inset=1)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(faded(colours.muted, 0.8), 1, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(box.adjusted(-0.5, 0, 0.5, 0), 4, 4)
                if not any(s.start < self.span[1] and s.end > self.span[0] for s in self.others):
                    painter.setPen(colours.muted)
                    self._write(painter, box, self.absence, beside=True)

    def _draw(
        self, painter: QPainter, segment: Segment, fill: str, ink: str, opacity: float
    ) -> None:
        box, own = self.box(segment.start, segment.end, inset=1), segment in self.own
        painter.setPen(QPen(faded(fill, 1 if own else 0.4), 1.5 if own else 1))
        painter.setBrush(faded(fill, opacity))
        if segment.start == segment.end:
            painter.setPen(QPen(faded(fill, 1), 3))
            painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()))
        else:
            painter.drawRoundedRect(box, 4, 4)
        painter.setPen(ink)
        self._write(painter, box, rating_text(segment.label) if own else segment.label, beside=own)

    def _write(self, painter: QPainter, box: QRectF, text: str, *, beside: bool) -> None:
        """With `beside`, words go to the right of a box that is too narrow for them."""
        text, metrics = " ".join(text.split()), self.fontMetrics()
        room, side = box.intersected(QRectF(self.rect())).adjusted(4, 0, -4, 0), Align.AlignHCenter
        if beside and room.width() < min(metrics.horizontalAdvance(text), 100):
            room, side = QRectF(box.right() + 6, 0, 200, self.height()), Align.AlignLeft
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
        painter.drawText(room, side | Align.AlignVCenter, shown)


class Versions(QWidget):
    def __init__(self, take: Callable[[int], None]) -> None:
        super().__init__()
        self._take = take
        self._sound, self.final = _Sound(), Lane()
        self.lanes: list[Lane] = []
        self._buttons: list[Button] = []
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        self._grid.setColumnStretch(1, 1)
        self._grid.setRowStretch(0, 1)
        hint = Label("Press a rater’s number to take their version.", "muted", wrap=True)
        self._final_name = Label("  Final", "strong")
        hint.setFixedWidth(NAME_WIDTH)
        self._grid.addWidget(hint, 0, 0, Align.AlignBottom)
        self._grid.addWidget(self._sound, 0, 1)
        area = scrolling(self._grid, "Each rater’s version", tab_stop=False)
        self.setLayout(column(area))

    def show_case(self, agreement: Agreement, case: Case, final: Sequence[Segment]) -> None:
        recording, unit = agreement.recordings[case.recording], case.unit
        raters, view = agreement.overall.raters, view_of(case, recording.duration)
        self._make_lanes(len(raters))

        def fill(lane: Lane, name: str, every: Sequence[Segment], own: Sequence[Segment]) -> None:
            first, last = view[0] * SECOND, view[1] * SECOND
            lane.others = [s for s in every if s.start <= last and s.end >= first and s not in own]
            lane.own, lane.view, lane.span = own, view, (unit.start, unit.end)
            lane.label_colours = {label.text: label.colour for label in agreement.tier.labels}
            times = "".join(f", {s.start / SECOND:.3f} to {s.end / SECOND:.3f} s" for s in own)
            lane.setAccessibleName(f"{name}: {lane.absence}{times}")
            lane.setToolTip(plain_tooltip(lane.accessibleName()))

        for place, (rater, lane, button) in enumerate(
            zip(raters, self.lanes, self._buttons, strict=True)
        ):
            lane.absence = version_text(unit, rater)
            own = [unit.versions[rater]] if rater in unit.versions else []
            fill(lane, rater, recording.work.get(rater, ()), own)
            text = f"{place + 1}   {rater}" if place < 9 else rater
            short = self.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, NAME_WIDTH - 26
            )
            button.setText(short.replace("&", "&&"))
            button.setAccessibleName(f"Take {rater}’s version")
            button.setToolTip(plain_tooltip(button.accessibleName()))
            button.setAccessibleDescription(lane.accessibleName())
            button.setEnabled(rater in unit.ratings and not case.final)
        self.final.absence = final_text(case) or "(unsettled)"
        fill(self.final, "Final", [each for each in final if not each.machine], case.final)
        self._sound.view, self._sound.span = view, (unit.start, unit.end)
        self._sound.waveform, self._sound.fault = None, ""
        self.update()

    def show_audio(self, audio: Audio) -> None:
        outline = Outline(len(audio.samples), audio.rate)
        outline.put(0, audio.samples)
        self._sound.waveform = outline, Excerpt(audio.samples, audio.rate, 0)
        self._sound.update()

    def show_fault(self, message: str) -> None:
        self._sound.fault = message
        self._sound.update()

    def show_cursor(self, seconds: float | None) -> None:
        self._sound.heard = seconds
        self._sound.update()

    def _make_lanes(self, count: int) -> None:
        if count == len(self.lanes):
            return
        discard(*self.lanes, *self._buttons)
        self.lanes = [Lane() for _ in range(count)]
        self._buttons = [Button("", partial(self._take, place)) for place in range(count)]
        names = (*self._buttons, self._final_name)
        for place, (name, lane) in enumerate(zip(names, (*self.lanes, self.final), strict=True), 1):
            name.setFixedWidth(NAME_WIDTH)
            self._grid.addWidget(name, place, 0)
            self._grid.addWidget(lane, place, 1)
