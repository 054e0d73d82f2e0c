"""The Protocol page: set-up, consent, the visit itself, and then the next participant."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_app.capture.source import Source
from desktop_app.pages.page import Page
from desktop_app.pages.protocol.alerts import Alerts
from desktop_app.pages.protocol.displays import Displays
from desktop_app.pages.protocol.filing import Filing
from desktop_app.pages.protocol.no_study import NoStudy
from desktop_app.pages.protocol.reception import Reception
from desktop_app.pages.protocol.setup_form import Appointment
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.layout import order_tabbing
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from desktop_app.pages.protocol.participant.window import ParticipantWindow
    from desktop_app.pages.protocol.visit_view import VisitView
    from engine.protocols.protocol import Protocol
    from engine.study.store.study import Study
    from engine.workflows.protocol.visit import Visit

INTERRUPTED = (
    "The visit was interrupted. Unless the participant withdrew, its takes are kept, and it can be "
    "continued here."
)
UNPLUGGED = "The participant’s display is gone, so their view has moved. Nothing has stopped."


class ProtocolPage(Page):
    """What a visit needs is imported as it begins, to keep start-up quick."""

    title = "Protocol"
    icon = "clipboard-list-outline"
    purpose = "Take a participant through the same steps as everyone else"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        open_study = workspace.open_study
        self.view: VisitView | None = None
        self.participant_window: ParticipantWindow | None = None
        self._study: Study | None = None
        self._guest: QWidget | None = None
        """The consent pane or the visit's view."""
        self.source, self.displays = Source(workspace.settings), Displays(workspace.settings)
        self.reception = Reception(workspace, self.banner)
        self._stack = QStackedWidget()
        self._stack.addWidget(NoStudy(workspace, self.icon))
        self._stack.addWidget(self.reception)
        self.arrange([self.displays], self.source, self._stack, grow=self._stack)

        # Before the filing hears of another study, so that the take under way is closed by then.
        open_study.replaced.connect(self._follow_study)
        open_study.withdrawing.connect(self._forget_study)
        self.filing = Filing(open_study, self)
        self._alerts = Alerts(self, self.source, self.filing)
        self.filing.changed.connect(self.reception.read)
        self.reception.form.arranged.connect(self._ask_consent)
        self.reception.form.continued.connect(self._run)
        self.reception.visits.continued.connect(self._run)
        self.displays.unplugged.connect(partial(self.banner.tell, "warning", UNPLUGGED))
        self.displays.changed.connect(self._follow_displays)
        self._show(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._get_ready()

    def hideEvent(self, event: QHideEvent) -> None:
        # A visit keeps its microphone, which is the one that its baseline was recorded with.
        if self._guest is None:
            self.source.release()

    def take_keys(self) -> None:
        if self.view:
            self.view.take_keys()
        elif self.reception.isVisible():
            self.reception.form.participant.setFocus()
        else:
            super().take_keys()

    def shut_down(self) -> None:
        self._leave()
        self.source.release(wait=True)

    def _get_ready(self) -> None:
        if self._study and self.isVisible():
            self.workspace.models.prepare()
            if self._guest is None:
                self.displays.offer()
            if self.source.microphone is None and not self.source.search.running:
                self.source.look()

    def _follow_study(self) -> None:
        study = self.workspace.open_study.study
        if (study := study if study and study.writable else None) is not self._study:
            self._forget_study()
            self._study = study
            self._show(None)
            self._get_ready()
            if self.isVisible():
                self.take_keys()

    def _forget_study(self) -> None:
        if self._study is None:
            return
        interrupted, self._study = self.view is not None, None
        self._leave()
        self.source.release()
        self.reception.clear()
        if interrupted:
            self.banner.tell("warning", INTERRUPTED)

    def _ask_consent(self, appointment: Appointment) -> None:
        from desktop_app.pages.protocol.consent import ConsentPane

        protocol, agree = appointment.protocol, partial(self._begin, appointment)
        self._alerts.follow(None)
        self._open_participant_window().show_consent(protocol, agree)
        self._show(ConsentPane(protocol.consent, agree, self._decline))
        self._name(appointment.participant, appointment.visit, protocol)
        self.displays.give_turn(True)

    def _decline(self) -> None:
        self._leave()
        self.banner.tell("info", "They declined. Nothing was recorded, and nothing was saved.")

    def _begin(self, appointment: Appointment) -> None:
        from engine.workflows.protocol.visit import begin_visit

        assert self._study
        protocol, participant, name, assistant = appointment
        try:
            visit = begin_visit(self._study, protocol, participant, name, consent_by=assistant)
        except VoxlensError as error:
            self.displays.give_turn(False)
            self.banner.show_error(error)
            return
        self._run(visit)
        self.workspace.open_study.cohort_changed.emit()

    def _run(self, visit: Visit) -> None:
        from desktop_app.pages.protocol.sitting import Sitting
        from desktop_app.pages.protocol.visit_view import VisitView

        assert self._study
        sitting = Sitting(self.workspace, self._study, visit, self.source, self.filing)
        theirs, devices = self._open_participant_window(), (self.source, self.displays)
        self.view = VisitView(self.workspace, sitting, theirs, devices, self._leave)
        self._alerts.follow(sitting)
        sitting.moved.connect(self._hold_devices)
        # Building the view and showing it each take a turn of the event loop.
        self._stack.setEnabled(False)
        QTimer.singleShot(1, self, partial(self._present, self.view, visit))

    def _present(self, view: VisitView, visit: Visit) -> None:
        self._stack.setEnabled(True)
        if view is self.view:
            self._show(view)
            self._name(visit.run.participant, visit.run.visit, visit.protocol)
            self.take_keys()
            self.filing.warm_up()

    def _leave(self) -> None:
        if self.view:
            self.view.sitting.break_off()
            self.view = None
        if self.participant_window:
            self.displays.adopt(None)
            self.participant_window.close()
            self.participant_window.deleteLater()
            self.participant_window = None
        self._alerts.follow(None)
        self._hold_devices()
        self.reception.form.clear()
        self._show(None)
        self.take_keys()

    def _open_participant_window(self) -> ParticipantWindow:
        from desktop_app.pages.protocol.participant.window import ParticipantWindow

        if self.participant_window is None:
            self.participant_window = ParticipantWindow()
            self.participant_window.escaped.connect(self.displays.come_back)
            self.displays.adopt(self.participant_window)
        return self.participant_window

    def _follow_displays(self) -> None:
        self.reception.form.turns.setVisible(self.displays.in_turns)
        if self.participant_window:
            self.participant_window.way_back.setVisible(self.displays.in_turns)
        if self.banner.message == UNPLUGGED and not self.displays.shared:
            self.banner.hide()

    def _hold_devices(self) -> None:
        sitting = self.view.sitting if self.view else None
        recording = bool(sitting and sitting.busy and sitting.step.recorded)
        self.source.hold(recording)
        self.workspace.set_recording(self, recording)

    def _name(self, participant: str, visit: str, protocol: Protocol) -> None:
        parts = (participant, visit and f"visit {visit}", f"protocol {protocol.name}")
        self.subtitle.setText(", ".join(filter(None, parts)))

    def _show(self, guest: QWidget | None) -> None:
        if self._guest:
            self._stack.removeWidget(self._guest)
            self._guest.deleteLater()
        self._guest = guest
        self._stack.setCurrentIndex(self._stack.addWidget(guest) if guest else bool(self._study))
        for devices in (self.source, self.displays):
            devices.setVisible(self._study is not None)
        self.subtitle.setText(self.purpose)
        order_tabbing(self)
