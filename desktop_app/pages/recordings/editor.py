"""All that the page shows once a recording is open, and how its parts are joined."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_app.pages.recordings.annotating.exchange import Exchange
from desktop_app.pages.recordings.annotating.segment_commands import SegmentCommands
from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.sight import SCORE_PREFIX
from desktop_app.pages.recordings.annotating.suggestions import Suggestions
from desktop_app.pages.recordings.annotating.tier_commands import TierCommands
from desktop_app.pages.recordings.commands import Commands, menu_of
from desktop_app.pages.recordings.label_bar import LabelBar
from desktop_app.pages.recordings.panels.keys import key_list
from desktop_app.pages.recordings.panels.labels import LabelsPanel
from desktop_app.pages.recordings.panels.places import Place
from desktop_app.pages.recordings.panels.review import ReviewPanel
from desktop_app.pages.recordings.panels.scores import ScoresPanel
from desktop_app.pages.recordings.recording import Recording
from desktop_app.pages.recordings.standing import Standing
from desktop_app.pages.recordings.timeline.timeline import Timeline
from desktop_app.pages.recordings.transport import Transport
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import menu_button
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import STRETCH, Card, column, order_tabbing, row
from desktop_app.widgets.model_panel import ModelPanel
from engine.annotations.tiers import Tier

SIDE_WIDTH = 268


class Editor(QWidget):
    place_requested = Signal(int, object, bool)
    """A recording's id, a tier's name with a segment, and whether to play it."""

    def __init__(self, workspace: Workspace, banner: Banner) -> None:
        super().__init__()
        self._workspace, self._open_study = workspace, workspace.open_study
        self.recording: Recording | None = None
        self.sheet = sheet = Sheet(workspace.open_study, self)
        self.timeline, self.transport = Timeline(sheet), Transport(sheet.view)
        self.segments, self.tiers = SegmentCommands(sheet), TierCommands(sheet, self)
        self.suggestions = Suggestions(sheet, banner, self)
        self.exchange = Exchange(sheet, workspace.settings, banner, self)
        self.labels, self.review = LabelsPanel(sheet), ReviewPanel(sheet)
        self.scores = ScoresPanel(workspace, sheet.view, banner)
        self.commands = Commands(self)
        self.label_bar = LabelBar(sheet, self.segments, self.commands.editing)
        self.standing = Standing(sheet, self.tiers.add, self.suggestions.ask_turns)
        self.model_panel = ModelPanel(workspace)
        self.tabs = QTabWidget()
        self._arrange()
        self._connect()
        for job in (self.transport.player.job, self.labels.job, self.review.job):
            job.failed.connect(banner.show_error)
        self.timeline.sound.failed.connect(banner.show_error)

    def show_recording(self, recording: Recording | None) -> None:
        was_loose = self.recording is None or self.recording.entry is None
        self.recording = recording
        self.transport.use(recording)
        self.sheet.use(None)
        self.sheet.view.reset(recording.seconds if recording else 1)
        self.timeline.sound.use(recording, self._open_study.study)
        self.sheet.use(recording.entry if recording else None)
        self._follow_rater()
        if recording and (not recording.entry or (was_loose and self.scores.baseline)):
            self.tabs.setCurrentWidget(self.scores)
        elif was_loose:
            self.tabs.setCurrentWidget(self.labels)

    def leave(self) -> None:
        """While the next recording loads, a quick key must not label what was chosen in this."""
        self.label_bar.finish_typing()
        self.sheet.view.select(0, 0)
        self.sheet.mark(None)

    def add_or_label(self) -> None:
        if self.sheet.segment or self.segments.create():
            self.label_bar.start_typing()

    def show_keys(self) -> None:
        self.tabs.setCurrentIndex(self.tabs.count() - 1)

    def _arrange(self) -> None:
        commands = self.commands
        self._menus = [
            menu_button("Tiers", "table-row", menu_of(self, commands.tiers)),
            menu_button("Suggest", "auto-fix", menu_of(self, commands.suggesting)),
            menu_button(
                "Exchange",
                "swap-vertical",
                menu_of(self, commands.exchanging[:1], commands.exchanging[1:]),
            ),
        ]
        self._context_menu = menu_of(self, commands.editing, commands.adjusting[:1], commands.tiers)
        pages = {"Labels": self.labels, "Review": self.review, "Scores": self.scores}
        for title, page in {**pages, "Keys": key_list(commands)}.items():
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.tabBar().setAccessibleName("Panels")
        self.tabs.setUsesScrollButtons(False)
        side = Card(column(self.tabs), margin=8)
        side.setFixedWidth(SIDE_WIDTH)
        lanes = column(self.timeline, self.label_bar, self.standing, grow=self.timeline, gap=6)
        card = Card(lanes, margin=8)
        body = row(card, side, grow=card)
        jobs = (self.suggestions.job, self.scores.job, self.exchange.steps.job)
        tools = row(self.transport, STRETCH, *self._menus, gap=4)
        self.setLayout(column(tools, body, self.model_panel, *map(JobBar, jobs), grow=body, gap=8))
        order_tabbing(self)

    def _connect(self) -> None:
        timeline = self.timeline
        self.commands.bind_keys(timeline)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)
        QShortcut(QKeySequence("Ctrl+B"), self, self.scores.mark_baseline)
        for table in (self.labels.table, self.review.table, self.scores.table):
            space = QShortcut(Qt.Key.Key_Space, table, self.transport.toggle_playing)
            space.setContext(Qt.ShortcutContext.WidgetShortcut)
        timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        timeline.customContextMenuRequested.connect(self._show_context_menu)
        timeline.label_requested.connect(self.commands.editing[0].attempt)
        timeline.settings_requested.connect(self.tiers.change)
        for signal in (
            self.label_bar.finished,
            self.labels.table.clicked,
            self.labels.table.activated,
            self.transport.speed.activated,
        ):
            signal.connect(self._focus_timeline)
        self.labels.table.requested.connect(self._go_to)
        self.review.table.requested.connect(self._review)
        self.segments.decided.connect(self.review.move_on)
        self.scores.keep_requested.connect(self._keep_scores)
        self.scores.changed.connect(self._show_scores)
        self.tabs.currentChanged.connect(self._show_model)
        self.sheet.changed.connect(self._show_model)
        self.sheet.rebuilt.connect(self._show_tools)
        self._open_study.rater_changed.connect(self._follow_rater)
        self._open_study.rater_changed.connect(self._focus_timeline)

    def _focus_timeline(self) -> None:
        self.timeline.setFocus()

    def _start_search(self) -> None:
        self.tabs.setCurrentWidget(self.labels)
        self.labels.search.setFocus()
        self.labels.search.selectAll()

    def _show_context_menu(self, point: QPoint) -> None:
        if self.sheet.entry:
            self._context_menu.popup(self.timeline.mapToGlobal(point))

    def _go_to(self, place: Place, play: bool = False) -> None:
        self.place_requested.emit(place.layer.recording, (place.layer.tier, place.segment), play)

    def _review(self, place: Place) -> None:
        self._focus_timeline()
        self._go_to(place, play=True)

    def _keep_scores(self, tier: Tier) -> None:
        assert self.sheet.entry
        self.suggestions.save(self.sheet.entry.id, tier, "Keep the model’s scores")

    def _follow_rater(self) -> None:
        blind = bool(self._open_study.rater)
        self.tabs.setTabVisible(self.tabs.indexOf(self.scores), not blind)
        self.scores.use(None if blind else self.recording)

    def _show_tools(self) -> None:
        tiers, suggest, exchange = self._menus
        for button in (tiers, exchange):
            button.setEnabled(self.sheet.entry is not None)
        suggest.setEnabled(self.suggestions.allowed)
        self.label_bar.setVisible(bool(self.sheet.tracks))

    def _show_scores(self) -> None:
        self.timeline.scores.show_scores(self.scores.segments, self.scores.baseline)
        self._show_model()

    def _show_model(self) -> None:
        """Its notice is on show whenever anything that it says is."""
        kept = any(
            segment.label.startswith(SCORE_PREFIX)
            for track in self.sheet.tracks
            for segment in track.segments
        )
        scoring = self.tabs.currentWidget() is self.scores or self.scores.baseline
        shown = bool(kept or scoring or self.scores.segments) and not self._open_study.rater
        self.model_panel.setVisible(shown)
        if kept:
            self._workspace.models.prepare()
