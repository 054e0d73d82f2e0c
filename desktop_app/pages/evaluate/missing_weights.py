"""From an evaluation that lacks weights to a way of getting the right ones."""

from functools import partial
from typing import Any

from desktop_app.jobs import model_tasks, tasks
from desktop_app.jobs.steps import Steps
from desktop_app.pages.page import Page
from desktop_app.widgets.dialogs import WEIGHTS_SUFFIXES, ask_file
from engine.errors import MissingWeightsError

WHERE = "The Models page takes weights under “Encoders and transcribers”."


def offer_weights(
    page: Page, steps: Steps, error: MissingWeightsError, options: dict[str, Any]
) -> None:
    """`options` are those of the request that failed."""

    def add(encoder: str) -> None:
        title = f"Choose the weights of {encoder}"
        if path := ask_file(page, page.workspace.settings, title, WEIGHTS_SUFFIXES):
            done = f"The weights of {encoder} are in place. Run the evaluation again."
            task = partial(model_tasks.get_weights, encoder, path)
            steps.start("Adding the weights", task, lambda _: page.banner.tell("good", done))

    def offer(encoder: str | None) -> None:
        go = partial(page.workspace.attention_requested.emit, "Models")
        remedies = {"Use a weights file…": partial(add, encoder)} if encoder else {}
        page.banner.show_error(error, remedies | {"Open the Models page": go}, WHERE)

    steps.start("Looking for the weights", partial(tasks.encoder_to_add, options), offer)
