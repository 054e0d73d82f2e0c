"""Agreement in words and tables, for the window and the command line alike."""

import math
from collections import Counter
from collections.abc import Iterator

from engine.annotations.agreement import ONE_LABEL, Comparison, Figure, as_number
from engine.annotations.coefficients import FEWEST_PARTICIPANTS
from engine.annotations.matching import NOT_MARKED, STOPPED_SHORT, Rating
from engine.annotations.tiers import SECOND
from engine.phrases import counted
from engine.reports.agreement import Agreement, rating_text
from engine.reports.document import Banner, KeyFigure, Table
from engine.reports.wording import UNKNOWN, number

RELIABLE, TENTATIVE = 0.8, 0.667
"""Krippendorff's customary thresholds for alpha."""
MOST_LABELS = 12
NAMES = {
    "alpha": ("Beyond chance", "Krippendorff’s alpha"),
    "alpha_matched": ("Where two marked it", "Krippendorff’s alpha, nominal"),
    "alpha_ordinal": ("Labels as ranks", "Krippendorff’s alpha, ordinal"),
    "alpha_interval": ("Labels as amounts", "Krippendorff’s alpha, interval"),
    "kappa": ("Beyond chance", "Cohen’s kappa"),
    "raw": ("Same label", "Raw agreement"),
    "segments": ("Same segment found", "Share marked by all"),
    "boundaries": ("Same boundary", "Boundary F1"),
}


def summary(agreement: Agreement) -> Banner:
    figures = agreement.overall.figures
    scaled = "alpha_ordinal" in figures
    alpha = figures["alpha_ordinal" if scaled else "alpha"]
    name = "ordinal alpha" if scaled else "alpha"
    basis = f"{counted(alpha.units, 'segment')} from {counted(alpha.participants, 'participant')}"
    if alpha.undefined:
        headline, sentence = "Agreement beyond chance is undefined", f"{alpha.undefined}."
        if alpha.undefined == ONE_LABEL:
            sentence += " Go by whether the raters found the same segments and boundaries."
    else:
        headline = (
            "The raters agree well"
            if alpha.value >= RELIABLE
            else "The raters agree enough for tentative conclusions"
            if alpha.value >= TENTATIVE
            else "The raters agree too little to rely on"
        )
        sentence = (
            f"Krippendorff’s {name} is {_value(alpha)} over {basis}. "
            f"By custom, {RELIABLE} is reliable and {TENTATIVE} tentative."
        )
        unsure = alpha.low < TENTATIVE or alpha.participants < FEWEST_PARTICIPANTS
        if alpha.value >= TENTATIVE and unsure:
            sentence += " More participants are needed to be sure."
    if scaled and (missed := figures["raw"].units - alpha.units):
        sentence += f" It leaves out {counted(missed, 'segment')} that only one rater marked."
    tiles = [KeyFigure(f"Beyond chance ({name})", _value(alpha), _interval(alpha))]
    for key, title in (
        ("raw", "Same label (raw agreement)"),
        ("segments", NAMES["segments"][0]),
        ("boundaries", f"Boundaries within {agreement.rules.tolerance / SECOND:g} s"),
    ):
        figure = figures[key]
        tiles.append(KeyFigure(title, _value(figure), figure.undefined or _counts(key, figure)))
    return Banner(headline, sentence, tiles, alpha.value >= RELIABLE)


def figure_tables(agreement: Agreement) -> Iterator[Table]:
    overall = agreement.overall
    notes = [
        f"Intervals resample participants. There is none with fewer than {FEWEST_PARTICIPANTS}, "
        "or where every resample gives the same figure."
    ]
    if alone := len(agreement.recordings) - overall.recordings:
        notes.append(f"Left out: {counted(alone, 'recording')} that only one rater has labelled.")
    if overall.given:
        notes.append(
            f"In {counted(len(overall.given), 'recording')} two raters have the very same "
            "boundaries, which are taken as given and not compared."
        )
    if overall.identical_boundaries:
        notes.append(
            f"{overall.identical_boundaries:,} of the boundaries are identical. If they were "
            "given to the raters, they flatter boundary agreement."
        )
    yield Table(
        f"All raters, over {counted(overall.recordings, 'recording')}",
        ("Agreement", "Statistic", "Value", "95% interval", "Participants", "Counts"),
        [
            (
                *NAMES[key],
                _value(f),
                f.undefined or _range(f),
                f"{f.participants:,}",
                _counts(key, f),
            )
            for key, f in overall.figures.items()
        ],
        2,
        " ".join(notes),
    )
    keys = ("kappa", "raw", "segments", "boundaries")
    rows = [
        (" and ".join(pair.raters), *(_cell(key, pair.figures[key]) for key in keys))
        for pair in agreement.pairs
    ]
    if rows:
        yield Table(
            "Each pair", ("Raters", "Cohen’s kappa", *(NAMES[k][0] for k in keys[1:])), rows
        )


def confusion_table(pair: Comparison) -> Table:
    used: Counter[Rating] = Counter()
    for ratings, count in pair.confusion.items():
        for rating in ratings:
            used[rating] += count
    labels = [label for label, _ in used.most_common() if label is not NOT_MARKED]
    shown: list[Rating] = [*sorted(labels[:MOST_LABELS], key=_in_order)]
    shown += [NOT_MARKED] * (NOT_MARKED in used)
    rows = [
        (rating_text(one), *(f"{pair.confusion.get((one, other), 0):,}" for other in shown))
        for one in shown
    ]
    note = f"The {MOST_LABELS} commonest of {len(labels):,} labels. The export has them all."
    return Table(
        f"Confusions: {pair.raters[0]} down, {pair.raters[1]} across",
        ("", *map(rating_text, shown)),
        rows,
        note=note * (len(labels) > MOST_LABELS),
    )


def progress_table(agreement: Agreement) -> Table:
    total = agreement.recordings_in_study
    rows = [
        (
            each.rater,
            f"{each.recordings:,} of {total:,}",
            *(f"{n:,}" for n in (each.unfinished, each.labelled, each.unlabelled, each.unreached)),
        )
        for each in agreement.progress
    ]
    note = (
        f"A rater with {STOPPED_SHORT} or more of the others’ segments after their own last one "
        "has not reached those. What is unlabelled or not reached is no disagreement."
    )
    header = ("Rater", "Recordings", "Unfinished", "Labelled", "Unlabelled", "Not reached")
    return Table("Each rater’s progress", header, rows, note=note * (not agreement.rules.finished))


def settling_text(agreement: Agreement) -> str:
    settled = Counter(case.settled for case in agreement.all_cases())
    return f"{settled[True]:,} of {counted(settled.total(), 'segment')} settled"


def _in_order(label: str) -> tuple[float, str]:
    amount = as_number(label)
    return amount if math.isfinite(amount) else math.inf, label


def _value(figure: Figure) -> str:
    return "Undefined" if figure.undefined else _written(figure, figure.value)


def _written(figure: Figure, value: float) -> str:
    return number(value) if figure.alike is None else f"{value:.1%}"


def _range(figure: Figure) -> str:
    if math.isnan(figure.low):
        return UNKNOWN
    return f"{_written(figure, figure.low)} to {_written(figure, figure.high)}"


def _interval(figure: Figure) -> str:
    known = not math.isnan(figure.low)
    return figure.undefined or (f"95%: {_range(figure)}" if known else "no interval")


def _counts(key: str, figure: Figure) -> str:
    units = (
        f"{figure.units:,} boundaries" if key == "boundaries" else counted(figure.units, "segment")
    )
    return units if figure.alike is None else f"{figure.alike:,} of {units}"


def _cell(key: str, figure: Figure) -> str:
    interval = "" if math.isnan(figure.low) else f" ({_range(figure)})"
    return f"{_value(figure)}{interval}\n{figure.undefined or _counts(key, figure)}"
