from desktop_app.pages.evaluate.page import CHOOSE_POSITIVE, EvaluatePage
from tests.desktop_app.user import drop, finish, press
from tests.tables.forms import spss


def test_the_window_asks_for_a_positive_class_that_is_not_evident(window, tmp_path):
    people = [[f"p{n}", ["female", "male"][n % 2], "AB"[n // 2 % 2]] for n in range(20)]
    page = window.pages[EvaluatePage]
    drop(window, spss([["speaker", "sex", "group"], *people], tmp_path))
    assert finish(page) == ""
    press(page, "Audit")
    assert finish(page) == CHOOSE_POSITIVE
    assert window.focusWidget() is page.form.positive
    page.form.positive.setCurrentText("A")
    press(page, "Audit")
    assert (finish(page), page.results.target.classes) == ("", ("B", "A"))
