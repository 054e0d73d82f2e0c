"""What the room and the embedding predict, and whether anything leaks between speakers."""

from collections.abc import Iterator
from functools import partial

from engine.evaluation.estimate import Estimate
from engine.reports import palette, wording
from engine.reports.charts.curves import draw_noise_floors
from engine.reports.charts.rows import Reference, draw_forest
from engine.reports.document import Block, Chart, Paragraph, Table
from engine.reports.results import Results
from engine.reports.selection import MOST_ROWS

_SOURCES = {"room": "From the room alone", "embedding": "From the embedding"}


def predictability(results: Results) -> Iterator[Block]:
    if results.controls is None:
        return
    known = results.controls.predictability.dropna(subset="value")
    if known.empty:
        return
    rows = known.assign(
        heading=known["source"].map(_SOURCES),
        label=known["predicted"] + known["metric"].map({"auc": "", "ccc": " (CCC)"}),
        text=[wording.inline(Estimate.in_row(row)) for row in known.itertuples()],
        colour=[
            palette.MODEL if is_target else palette.CONFOUNDS for is_target in known["is_target"]
        ],
        hollow=False,
    )
    chance = [Reference("Chance (AUC)", 0.5, palette.CHANCE)]
    yield Chart(
        "controls",
        "How well the target and each confound can be told in unheard speakers, with 95% "
        "intervals. The room is the pauses and the recording’s properties, with no speech. A "
        "confound that is easier to hear than the target is what a model will find first.",
        partial(draw_forest, rows, "AUC, or CCC where marked", chance),
    )


def room(results: Results) -> Iterator[Block]:
    controls = results.controls
    if controls is None:
        return
    if controls.room_p_value is None:
        yield Paragraph("There was too little to test whether the room predicts the label.")
        return
    raised = any(finding.kind == "channel_predicts_target" for finding in results.findings)
    outcome = (
        "The room predicts the label"
        if raised
        else "The room does not predict the label well enough to matter"
    )
    adjusted = ", so the verdict took it as one more confound" * controls.room_adjusted
    yield Paragraph(
        f"{outcome}{adjusted} (p-value against chance: {wording.p_value(controls.room_p_value)})."
    )


def noise_floors(results: Results) -> Iterator[Block]:
    if results.controls is None:
        return
    floors = results.controls.noise_floors.dropna(subset="level_db")
    if not floors.empty:
        yield Chart(
            "noise",
            "The median spectrum of the pauses. Where everyone was recorded alike, the curves "
            "lie together.",
            partial(draw_noise_floors, floors, results.target.name),
        )


def leaks(results: Results) -> Iterator[Block]:
    if results.controls is None:
        return
    copies, voices = results.controls.copies, results.controls.same_voices
    copies = copies.assign(left_out=copies["left_out"].map({True: "Yes", False: "No"}))
    voices = voices.assign(similarity=voices["similarity"].map(wording.number))
    for frame, name, caption, absent in (
        (copies, "copies", "The same audio more than once.", "No recording was found twice."),
        (
            voices,
            "same_voices",
            "Ids that sound like one person.",
            "No pair of ids stood out as one voice.",
        ),
    ):
        if frame.empty:
            yield Paragraph(absent)
            continue
        yield Table(
            caption,
            [column.replace("_", " ").capitalize() for column in frame.columns],
            [list(map(str, cells)) for cells in frame.head(MOST_ROWS).itertuples(index=False)],
            text_columns=len(frame.columns) - 1,
            note=f"All {len(frame):,} are in tables/{name}.csv." * (len(frame) > MOST_ROWS),
        )
