from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QPushButton, QTableView

from engine.annotations.tiers import Tier, TierKind
from engine.study.store.tiers import Label, TierSpec
from tests.desktop_app.editor.annotator import LEFT, at
from tests.desktop_app.user import press, wait_until


def test_a_tier_is_made_with_the_keyboard_alone_and_all_of_it_undone(user):
    user.keys("Right " * 10 + "Shift+Right " * 20 + "Return")
    user.type("so <b>am I")
    user.keys("Return")
    assert user.stored("words") == [(1, 3, "so <b>am I")]
    user.keys("Right " * 5 + "S Return")
    user.type("too")
    user.keys("Return Right Right B")
    assert user.stored("words") == [(1, 1.7, "so <b>am I"), (1.7, 3, "too")]
    user.keys("Ctrl+Right " + "R " * 12 + "Ctrl+Left M")
    assert user.stored("words") == [(1, 3.5, "so <b>am I too")]
    user.keys("Alt+Left " * 12 + "Down 2")
    assert user.stored("affect") == [(0.5, 3, "tense")]
    user.keys("0 Down S Up Up Del")
    assert user.stored("affect") == [(0.5, 3, "")]
    assert (user.stored("events"), user.stored("words")) == ([(0.5, 0.5, "")], [])

    user.open_study.history.setIndex(0)
    assert [track.segments for track in user.editor.sheet.tracks] == [[], [], []]
    user.open_study.history.setIndex(2)
    assert user.editor.labels.table.rows[0] == ("0:01.0", "so <b>am I")


def test_the_mouse_draws_resizes_and_moves_without_crossing_neighbours(user):
    lane = user.lane("words")
    user.drag(lane, 1, 2)
    user.drag(lane, 4, 0.5)
    assert user.stored("words") == [(1, 2, ""), (2, 4, "")]
    user.drag(lane, 2, 3)
    assert user.stored("words") == [(1, 3, ""), (3, 4, "")]
    user.drag(lane, 2.97, 2, Qt.KeyboardModifier.ControlModifier)
    user.drag(lane, 3.5, 6.5)
    assert user.stored("words") == [(1, 2, ""), (6, 7, "")]
    assert user.open_study.history.count() == 5

    user.click(lane, 1.5)
    QTest.mouseDClick(lane, LEFT, pos=user.point(lane, 1.5))
    user.type("kept")
    user.click(lane, 6.5)
    user.keys("Return")
    user.type("dropped")
    user.keys("Esc")
    assert user.stored("words") == [(1, 2, "kept"), (6, 7, "")]
    QTest.mouseClick(lane, Qt.MouseButton.RightButton, pos=user.point(lane, 6.5))
    user.command("Split")
    press(user.page, "Delete")
    assert user.stored("words")[1:] == [(6, 6.5, "")]


def test_a_point_is_added_and_dragged(user):
    lane = user.lane("events")
    user.click(lane, 2)
    user.keys("Return")
    user.type("cough")
    user.keys("Return")
    user.drag(lane, 2, 5)
    assert user.stored("events") == [(5, 5, "cough")]


def test_overlapping_segments_can_each_be_reached(user):
    user.give("words", at(1, 6, "above"), at(2, 4, "below"))
    lane = user.lane("words")
    user.click(lane, 3, height=0.25)
    assert user.editor.label_bar.field.text() == "above"
    user.drag(lane, 4, 8, height=0.75)
    assert user.stored("words") == [(1, 6, "above"), (2, 8, "below")]


def test_a_suggestion_looks_different_in_grey_and_is_a_persons_once_touched(user):
    user.give("affect", *(at(start, start + 1, "calm", 0.6) for start in (1, 3, 5, 7)))
    lane = user.lane("affect")

    def breaks_in_top_edge(start):
        image, y = lane.grab().toImage(), round(lane.plot.top())
        columns = range(user.point(lane, start + 0.1).x(), user.point(lane, start + 0.9).x())
        return sum(image.pixelColor(x, y).lightness() > 180 for x in columns)

    user.click(lane, 1.5)
    user.keys("A Ctrl+Right 2")
    user.drag(lane, 6, 6.5)
    assert [label for *_, label in user.stored("affect")] == ["calm", "tense", "calm", "calm?"]
    assert breaks_in_top_edge(1) == 0 < breaks_in_top_edge(7)
    user.keys("Shift+A")
    assert user.stored("affect")[-1] == (7, 8, "calm")


def test_suggestions_that_arrive_leave_someone_at_work_in_their_tier(user):
    def arrive(name):
        tier = Tier(name, TierKind.INTERVAL, (at(1, 2, name, 0.9),))
        user.editor.suggestions.save(1, tier, "Suggest")

    user.give("affect", at(1, 2))
    user.click(user.lane("affect"), 1.5)
    arrive("speech")
    user.keys("1")
    assert user.stored("affect") == [(1, 2, "calm")]
    user.view.select(5, 5)
    arrive("turns")
    assert user.editor.sheet.track.spec.name == "turns"


def test_an_edit_that_cannot_be_saved_is_not_shown(user, study):
    failures = []
    user.open_study.failed.connect(failures.append)
    study.database.ticket = "another window's"
    user.drag(user.lane("words"), 1, 2)
    assert "taken over" in str(failures[0])
    assert user.editor.sheet.track.segments == []


def test_tiers_are_added_renamed_and_removed(user, study):
    user.keys("T")
    user.type("WORDS")
    user.keys("Return")
    assert "another tier’s name" in user.dialog().banner.message
    user.field("Name").setText("noise")
    user.field("Marks").setCurrentText("Points")
    user.field("Label 1").setText("door & <i>")
    user.field("Colour 1").setCurrentText("Green")
    user.confirm("Add tier")
    expected = TierSpec("noise", TierKind.POINT, (Label("door & <i>", "#009e73"),))
    assert study.tiers.find("noise") == expected
    press(user.page, "Label as door & <i>")

    user.keys("F2")
    user.field("Name").setText("sounds")
    user.confirm("Save tier")
    assert user.stored("sounds") == [(0, 0, "door & <i>")]
    user.open_study.history.undo()
    assert user.editor.sheet.track.spec == expected

    user.command("Remove tier")
    user.keys("Return")
    assert study.tiers.find("noise")
    user.command("Remove tier")
    user.confirm("Remove tier")
    assert [lane.track.spec.name for lane in user.editor.timeline.tiers] == [
        "words",
        "affect",
        "events",
    ]


def test_it_fits_a_small_laptop_and_every_control_has_a_name(user, study):
    for number in range(12):
        study.tiers.add(TierSpec(f"a tier with a long name, number {number}"))
    user.open_study.tiers_changed.emit()
    user.keys("Down " * 14)
    wait_until(lambda: not user.lane(study.tiers.all()[-1].name).visibleRegion().isEmpty())
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 660
    for kind in (QPushButton, QComboBox, QAbstractSpinBox, QLineEdit, QTableView):
        for control in user.editor.findChildren(kind):
            assert control.accessibleName() or isinstance(control.parent(), QAbstractSpinBox)
