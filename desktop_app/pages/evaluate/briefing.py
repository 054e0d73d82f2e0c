"""Until there is a result: the question that the form asks, and what its terms mean."""

from desktop_app.pages.evaluate.form import EvaluationForm
from desktop_app.pages.evaluate.ways import Way
from desktop_app.widgets.blocks import drawn
from desktop_app.widgets.controls import Label, native_keys
from desktop_app.widgets.layout import STRETCH, Card, column, panel, row
from engine.phrases import in_words
from engine.reports.document import Facts

WIDTH = 620
SCORE_TERMS = (
    ("Scores", "The column that the model filled in, on any scale."),
    (
        "Threshold",
        "The score from which the model says yes, if its maker gave one. It decides sensitivity "
        "and specificity, but not the verdict.",
    ),
    (
        "Never saw…",
        "Tick that box if the model was built from other people, as a vendor’s usually is. "
        "If you are unsure, leave it: the test is then stricter.",
    ),
)
TERMS = (
    ("Target", "The column with the truth, such as a diagnosis."),
    (
        "Positive class",
        "The label that high scores stand for. Voxlens asks where that is not evident.",
    ),
    (
        "Confounds",
        "What a voice gives away besides the condition. If the ill are also older, a model that "
        "hears only age looks good. Tick all that may differ between the labels.",
    ),
)


class Briefing(Card):
    def __init__(self, form: EvaluationForm) -> None:
        self._form = form
        self.question = Label(role="heading", wrap=True)
        self._score_terms = panel(column(*drawn([Facts(SCORE_TERMS)])))
        advice = native_keys("If that is your question, press Ctrl+Return, or the blue button.")
        terms = column(self._score_terms, *drawn([Facts(TERMS)]), gap=8)
        asking = column(self.question, Label(advice, "muted", wrap=True), gap=6)
        content = panel(column(STRETCH, asking, terms, STRETCH, gap=28))
        content.setMaximumWidth(WIDTH)
        super().__init__(row(content, grow=content), margin=24)
        # The form revises its confounds after every other choice.
        form.confounds.changed.connect(self._follow_form)

    def _follow_form(self) -> None:
        ways, target = self._form.ways, self._form.target.currentText()
        confounds = in_words([each.name for each in self._form.confounds.ticked])
        subject = f"“{ways.score_column}” follow" if ways.score_column else "the model hear"
        if not target:
            question = "Which column holds the truth? Choose it as the target."
        elif ways.way is Way.AUDIT and not ways.score_column:
            question = (
                f"With no model’s scores, how well can “{target}” be told from "
                f"{confounds or 'the confounds'} alone?"
            )
        else:
            question = f"Does {subject} “{target}”{f', or only {confounds}' * bool(confounds)}?"
        self.question.setText(question)
        self._score_terms.setVisible(ways.way is Way.AUDIT)
