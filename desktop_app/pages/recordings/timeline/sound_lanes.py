"""The waveform, the spectrogram, and pitch with intensity."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from desktop_app.pages.recordings.timeline.lane import Align, Lane, hairline
from desktop_app.pages.recordings.timeline.sound import Sound
from desktop_app.pages.recordings.timeline.view import TimeView
from desktop_app.widgets.plot import faded
from engine.audio.prosody import HIGHEST_HZ, STEP_S, Prosody

AMPLITUDE_SCALES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 2)
PITCH_SCALES_HZ = (200, 300, 400, HIGHEST_HZ)
INTENSITY_SPAN_DB = (-80, 0)


class SoundLane(Lane):
    def __init__(self, view: TimeView, sound: Sound, name: str) -> None:
        super().__init__(view, name)
        self.sound = sound
        self.setMinimumHeight(44)
        sound.changed.connect(self.redraw)


class WaveformLane(SoundLane):
    def __init__(self, view: TimeView, sound: Sound) -> None:
        super().__init__(view, sound, "Waveform")
        sound.outline_grew.connect(self.redraw)

    def draw(self, painter: QPainter) -> None:
        times, values = self.sound.line(round(self.view.pixels * self.devicePixelRatio()))
        peak = np.abs(values).max(initial=0)
        reach = next((scale for scale in AMPLITUDE_SCALES if scale >= peak), float(peak))
        span = (-reach, reach)
        self.draw_name(painter, "Amplitude")
        self.draw_ticks(painter, (-reach, 0, reach), span)
        hairline(painter, self.plot, self.y_of(0, *span), self.colours.border)
        self.draw_curve(painter, times, values, span, QPen(QColor(self.colours.waveform), 0))


class SpectrogramLane(SoundLane):
    def __init__(self, view: TimeView, sound: Sound) -> None:
        super().__init__(view, sound, "Spectrogram")

    def draw(self, painter: QPainter) -> None:
        view, plot, picture = self.view, self.plot, self.sound.picture
        self.draw_name(painter, "Frequency\n(kHz)")
        painter.fillRect(plot, self.colours.window)
        if self.sound.absence or picture is None:
            self.draw_remark(painter, self.sound.absence)
            return
        kilohertz = picture.highest_hz / 1000
        self.draw_ticks(painter, range(0, round(kilohertz) + 1, 2), (0, kilohertz))
        start, end = max(view.start, picture.start), min(view.end, picture.end)
        if start < end:
            per_s = picture.image.width() / (picture.end - picture.start)
            source = QRectF(
                (start - picture.start) * per_s, 0, (end - start) * per_s, picture.image.height()
            )
            plot.setLeft(view.x_of(start))
            plot.setRight(view.x_of(end))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(plot, picture.image, source)


class ProsodyLane(SoundLane):
    """Pitch is a heavy line on the left axis, and intensity a thin one on the right."""

    def __init__(self, view: TimeView, sound: Sound) -> None:
        super().__init__(view, sound, "Pitch and intensity")

    def draw(self, painter: QPainter) -> None:
        colours, prosody = self.colours, self.sound.prosody
        self.draw_name(painter, "Pitch (Hz)", colours.blue, -0.5)
        self.draw_name(painter, "Intensity (dB)", colours.orange, 0.5)
        hairline(painter, self.plot, self.plot.bottom(), colours.border)
        if self.sound.absence or prosody is None:
            self.draw_remark(painter, self.sound.absence)
            return
        edges = (self.view.start - STEP_S, self.view.end + STEP_S)
        shown = slice(*np.searchsorted(prosody.times, edges))
        times, pitch = prosody.times[shown], prosody.pitch_hz[shown]
        voiced = pitch[np.isfinite(pitch)]
        usual = np.percentile(voiced, 97) if len(voiced) else 0
        top = next((scale for scale in PITCH_SCALES_HZ if scale >= usual * 1.1), HIGHEST_HZ)
        self.draw_ticks(painter, (50, top), (50, top), colours.blue)
        self.draw_ticks(painter, (-80, -40, 0), INTENSITY_SPAN_DB, colours.orange, right=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        thin = QPen(faded(colours.orange, 0.75), 0)
        self.draw_curve(painter, times, prosody.intensity_db[shown], INTENSITY_SPAN_DB, thin)
        # Three thin lines draw many times faster than one wide one.
        hertz_a_pixel = (top - 50) / self.plot.height()
        for offset in (-0.7, 0, 0.7):
            raised = pitch + offset * hertz_a_pixel
            self.draw_curve(painter, times, raised, (50, top), QPen(QColor(colours.blue), 0))

    def draw_over(self, painter: QPainter) -> None:
        super().draw_over(painter)
        prosody = self.sound.prosody
        if prosody and not self.sound.absence and (text := _reading(prosody, self.view.cursor)):
            flags = Align.AlignRight | Align.AlignTop | Qt.TextFlag.TextSingleLine
            box = painter.boundingRect(self.plot, flags, text).adjusted(-6, 0, 0, 0)
            painter.fillRect(box, faded(self.colours.card, 0.85))
            painter.setPen(self.colours.muted)
            painter.drawText(box, flags, text)


def _reading(prosody: Prosody, time: float) -> str:
    frame = round((time - prosody.times[0]) / STEP_S)
    if not 0 <= frame < len(prosody.times):
        return ""
    pitch = prosody.pitch_hz[frame]
    voice = f"{pitch:.0f} Hz" if np.isfinite(pitch) else "no pitch"
    return f"Cursor: {voice}, {prosody.intensity_db[frame]:.0f} dB".replace("-", "−")
