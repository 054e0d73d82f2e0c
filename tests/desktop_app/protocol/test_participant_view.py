import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from desktop_app.pages.protocol.displays import IN_TURNS, WINDOWED
from desktop_app.pages.protocol.participant.fitted_text import FittedText
from desktop_app.pages.protocol.participant.rating_scale import RatingScale
from desktop_app.pages.protocol.participant.window import ParticipantWindow
from desktop_app.theme.appearance import appearance
from engine.protocols.prompts import Prompt
from engine.protocols.protocol import Scale
from tests.desktop_app.protocol.assistant import words_in
from tests.desktop_app.user import press, wait_until

Key = Qt.Key


@pytest.fixture
def theirs(qtbot):
    qtbot.addWidget(view := ParticipantWindow())
    view.show()
    return view


@pytest.mark.parametrize(
    ("lowest", "highest", "keys", "given"),
    [
        (0, 10, [], []),
        (0, 10, ["1", "0"], [10]),
        (0, 10, ["3", "4"], [4]),
        (1, 5, ["9"], []),
        (-3, 3, ["-", "2"], [-2]),
        (0, 10, [Key.Key_Left, Key.Key_Left, Key.Key_Right], [1]),
    ],
)
def test_a_rating_by_keys(qtbot, lowest, highest, keys, given):
    scale = Scale(question="?", lowest=lowest, highest=highest, low_label="a", high_label="b")
    qtbot.addWidget(rating := RatingScale(scale, "Done"))
    answers = []
    rating.given.connect(answers.append)
    for key in [*keys, Key.Key_Return]:
        QTest.keyClick(rating, key)
    assert answers == given


def test_a_stroop_word_has_the_protocols_colours_in_either_appearance(theirs):
    theirs.stage.show_prompt(Prompt(0, 1, "BLUE", "#ffe600"), 0.5, True, "#000000")
    for name in ("Dark", "Light"):
        appearance().choose(name)
        picture = theirs.grab().toImage()
        line = {picture.pixelColor(x, picture.height() // 2).name() for x in range(picture.width())}
        assert (picture.pixelColor(0, 0).name(), "#ffe600" in line) == ("#000000", True)


def test_only_a_prompt_under_time_pressure_counts_down(theirs):
    stage, pressed = theirs.stage, Prompt(4, 8, "872 − 17", answer="855", pressed=True)
    for seconds, left in ((4.0, "4"), (7.2, "1")):
        stage.show_prompt(pressed, seconds, True, "#000000")
        assert words_in(theirs) == f"872 − 17 {left}"
    stage.show_prompt(Prompt(4, 8, "855"), 5, True, "#000000")
    assert stage.countdown.text() == ""


def test_a_long_text_shrinks_until_it_fits(theirs):
    sizes = []
    for words in (5, 300):
        theirs.show_words("word " * words)
        text = theirs.currentWidget().findChild(FittedText)
        wait_until(lambda text=text: text.height() > 400)
        sizes.append(text.fitting_font().pixelSize())
    assert 12 < sizes[1] < sizes[0]


@pytest.mark.usefixtures("broken_model")
def test_a_shared_display_hides_the_score_and_a_lost_one_stops_nothing(assistant):
    assistant.prepare("pause")
    assistant.admit("P01")
    page, theirs = assistant.page, assistant.theirs
    monitor, choice = page.view.monitor, page.displays.choice
    assert not monitor.card.isVisible()
    assert "are hidden" in words_in(monitor)
    monitor.reveal.click()
    assert monitor.card.isVisible()

    choice.setCurrentText(IN_TURNS)
    choice.activated.emit(choice.currentIndex())
    assert theirs.isHidden()
    assistant.start()
    assert theirs.isFullScreen()
    QTest.keyClick(theirs, Key.Key_Escape)
    assert theirs.isHidden()
    press(page, "Show the participant’s view")
    assert theirs.isFullScreen()
    QGuiApplication.instance().screenRemoved.emit(QGuiApplication.primaryScreen())
    assert (choice.currentText(), theirs.isFullScreen()) == (WINDOWED, False)
    assert "display is gone" in page.banner.message
    assert assistant.sitting.performance
    QGuiApplication.instance().screenAdded.emit(QGuiApplication.primaryScreen())
    assert theirs.isFullScreen()
