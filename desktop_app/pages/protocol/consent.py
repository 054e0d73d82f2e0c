"""Asking for consent. Until it is given, the study knows nothing of the participant."""

from collections.abc import Callable

from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import STRETCH, Card, column, row, scrolling
from engine.protocols.protocol import Consent

ADVICE = (
    "The participant sees this text, and can agree on their own display. If they answer aloud or "
    "on paper, give their answer here. Nothing is recorded or saved until they agree."
)


class ConsentPane(Card):
    def __init__(
        self, consent: Consent, agree: Callable[[], None], decline: Callable[[], None]
    ) -> None:
        text = scrolling(
            column(
                Label(consent.title, "strong", wrap=True),
                Label(consent.text, wrap=True),
                Label(consent.agree, "strong", wrap=True),
                STRETCH,
            ),
            "The consent text",
        )
        answers = Button("They decline", decline), Button("They agree", agree, "check", "primary")
        heading, advice = Label("Consent", "heading"), Label(ADVICE, "muted", wrap=True)
        super().__init__(column(heading, advice, text, row(STRETCH, *answers), grow=text))
